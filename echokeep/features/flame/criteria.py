"""Acceptance criteria, and how far a report's statements answer each. Words are compared, not meanings."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from fractions import Fraction
from typing import Literal, NamedTuple

from echokeep.features.flame.evidence import Statement
from echokeep.features.flame.passages import Passage
from echokeep.model.terms import terms

Answered = Literal["met", "partial", "missing"]

MOST = 200
_ANSWERED = Fraction(3, 5)
_TOUCHED = Fraction(1, 3)
_ID = re.compile(r"(?<![\w.-])[A-Z]{1,6}-?\d+(?:\.\d+)*+(?!\w)", re.IGNORECASE)
_LEADING_ID = re.compile(r"[*`\[]{0,3}([A-Z]{1,6}-\d+(?:\.\d+)*+|AC\d+)[*`\]:.)|]{0,4} [-–—|: ]*", re.IGNORECASE)
_BOX = re.compile(r"\[([ xX])\] *")
_KEY = re.compile(r"(id|text): *(.*)", re.IGNORECASE)
_ENDING = re.compile(r"(?<=\w{3})(?:ations?|ate[sd]?|ating|ions?|ings?|ie[sd]|ed|es|(?<!s)s|ly|e|y)$")
_UNDONE = re.compile(
    r"(?:\bnot|n['’]t|\bnever) (?:yet |been |fully )?(?:done|met|implement|address|complete|finish|cover|start|add)"
    r"|\b(?:did|could) ?n[o'’]t\b|\b(?:skipped|deferred|postponed|unmet|unimplemented|todo|partially)\b"
    r"|\| *(?:fail|failed|no) *\||^\[ \]",
    re.IGNORECASE,
)


class Criterion(NamedTuple):
    id: str | None
    text: str

    def __str__(self) -> str:
        return f"{self.id}: {self.text}" if self.id else self.text


def _criterion(passage: Passage) -> Criterion:
    keys = {match[1].lower(): match[2].strip("\"'") for line in passage.lines if (match := _KEY.match(line))}
    if keys.get("text"):
        return Criterion(keys.get("id"), keys["text"])
    return _from_line(passage.text)


def _from_line(line: str) -> Criterion:
    text = line.strip("| ")
    text = text[box.end() :] if (box := _BOX.match(text)) else text
    named = _LEADING_ID.match(text)
    return Criterion(named[1], text[named.end() :]) if named else Criterion(None, text)


def listed(document: list[Passage], *, whole: bool = False) -> list[Criterion]:
    """The criteria in their section. With `whole`, a document that has no such section is all criteria."""
    chosen = [passage for passage in document if passage.section == "criteria"] or (document if whole else [])
    found = [_criterion(passage) for passage in chosen if passage.shape == "item" and not passage.nested]
    if not found:
        rows = [_from_line(passage.text) for passage in chosen if passage.shape == "row"]
        lines = [_from_line(line) for passage in chosen if passage.shape == "paragraph" for line in passage.lines]
        found = rows[1:] or [line for line in lines if not line.text.endswith(":")]
    said = (criterion for criterion in found if criterion.text.strip(" ._*()").lower() not in ("", "none", "n/a"))
    return list(dict.fromkeys(said))


def _stems(text: str) -> set[str]:
    words = (part for term in terms(text) for part in re.split(r"[_./:-]+", term.word))
    return {re.sub(r"(\w)\1$", r"\1", _ENDING.sub("", word)) for word in words if word}


def _id(text: str) -> str:
    return text.upper().replace("-", "")


def standings(criteria: list[Criterion], said: list[Statement], *, own: bool) -> Iterator[tuple[Criterion, Answered]]:
    """`own` says that the criteria stand in the report itself, where only a ticked one is a statement."""
    said = [s for s in said if not (own and s.passage.section == "criteria") or s.text.lower().startswith("[x]")]
    holding: defaultdict[str, list[int]] = defaultdict(list)
    for index, statement in enumerate(said if criteria else ()):
        for key in _stems(statement.text) | {f"#{_id(name)}" for name in _ID.findall(statement.text)}:
            holding[key].append(index)
    undone = [{words.lower() for words in _UNDONE.findall(statement.text)} for statement in said]
    for criterion in criteria:
        wanted = _stems(criterion.text)
        shared = Counter(index for stem in wanted for index in holding[stem])
        needed = _ANSWERED * len(wanted)
        answers = {index for index, count in shared.items() if count >= needed}
        answers.update(holding[f"#{_id(criterion.id or '')}"])
        # "Skipped" admits nothing where the criterion itself is about skipping.
        admitted = any(words not in criterion.text.lower() for index in answers for words in undone[index])
        if not admitted and any(said[index].backed for index in answers):
            yield criterion, "met"
        else:
            touched = answers or max(shared.values(), default=0) >= max(_TOUCHED * len(wanted), Fraction(2))
            yield criterion, "partial" if touched else "missing"
