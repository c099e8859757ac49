"""The text of a MEMORY.md becomes drafts. docs/formats.md describes the shapes."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from echokeep.api.entries import Tier
from echokeep.base.dates import parse_date
from echokeep.model.entries import DEFAULT_CONFIDENCE, Draft
from echokeep.model.private import TAG, closed_blocks, first_opening
from echokeep.model.triggers import KINDS, WHEN_TAG, is_misspelt, read_when
from echokeep.sources.echoes import syntax
from echokeep.sources.echoes.outline import Header, outline

# Stands for each line end inside a private block, so that line numbers hold. Files with NULs are refused.
_HIDDEN_LINE = "\0"
_RULES = ("\n---", "\n***", "\n___")
_NOTHING = ("", "none", "n/a", "null", "-", "—", "nothing")
_DATE_INSIDE = re.compile(r"\(\d{4}-\d\d-\d\d\)")
_CONFIDENCE = re.compile(r"[\s`*]*(?:(\d*[.,]?\d+)\s*(%?)|([A-Za-z]+))")


class Problem(NamedTuple):
    line: int
    code: str
    message: str


@dataclass
class Reading:
    drafts: list[Draft] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    private: list[str] = field(default_factory=list)
    # Whatever is appended, the entries before this line stay as they are.
    resume_line: int = 1
    # The line of every header, section labels included.
    header_lines: list[int] = field(default_factory=list)
    # By line, each entry that states a trigger as the first release read it, for which `**When**:` was text.
    formerly: dict[int, Draft] = field(default_factory=dict)


def read_echoes(text: str, *, role: str, first_line: int = 1) -> Reading:
    """Read text with `\\n` line ends. Dates and confidences that make no sense become problems."""
    reading = Reading(resume_line=first_line)
    text = _hide_private(text, reading)
    headers, doubt = outline(text)
    opening = first_opening(text)
    frontier = min(position for position in (doubt, opening, len(text)) if position is not None)
    line, position, hidden = first_line, 0, bool(reading.private)
    for number, header in enumerate(headers, 1):
        line += text.count("\n", position, header.start)
        if hidden:
            line += text.count(_HIDDEN_LINE, position, header.start)
        position = header.start
        reading.header_lines.append(line)
        if position <= frontier:
            reading.resume_line = line
        body = text[header.end : headers[number].start if number < len(headers) else len(text)]
        if hidden or opening is not None:
            header, body = _without_private(header, body, reading)
        if draft := _entry(header, body, role, line, reading.problems):
            reading.drafts.append(draft)
            states = draft.tags and any(tag.startswith(WHEN_TAG) for tag in draft.tags)
            if states and (former := _entry(header, body, role, line, [], triggers=False)):
                reading.formerly[line] = former
    if not headers and any(row.strip(" \t\0") and row[0] != "#" for row in text[:opening].split("\n")):
        reading.problems.append(Problem(first_line, "NO_ENTRIES", "the file has text, but no `## ` header"))
    return reading


def _hide_private(text: str, reading: Reading) -> str:
    kept, position = [], 0
    for start, end in closed_blocks(text):
        kept += [text[position:start], _HIDDEN_LINE * text.count("\n", start, end)]
        reading.private.append(TAG.sub("\n", text[start:end]))
        position = end
    return "".join([*kept, text[position:]]) if kept else text


def _without_private(header: Header, body: str, reading: Reading) -> tuple[Header, str]:
    whole = (header.text + body).replace(_HIDDEN_LINE, "")
    if (opening := first_opening(whole)) is not None:
        reading.private.append(TAG.sub("\n", whole[opening:]))
    heading, line_end, body = whole[:opening].partition("\n")
    return header._replace(text=heading), line_end + body


def _split_metadata(body: str, *, triggers: bool) -> tuple[dict[str, str], str]:
    """The block right under the header, and the rest. `body` starts with the header's line end."""
    metadata: dict[str, str] = {}
    kept: list[str] = []
    position = 0
    while match := syntax.BOLD_LED.match(body, position):
        gap, key = match[1].count("\n") > 1, match[2].rstrip(":").lower()
        if gap and kept:
            break
        if triggers and key == "when" and (stated := read_when(match[3])):
            metadata[key] = "\n".join([*metadata.get(key, "").splitlines(), *(trigger.tag for trigger in stated)])
        elif key in syntax.KEYS and key not in metadata:
            metadata[key] = match[3].strip()
        elif metadata and not gap:
            kept.append(match[0][1:])
        else:
            break
        position = match.end()
    rest = body[position:]
    content = (
        "\n".join(kept) + rest if kept else rest[rest.rfind("\n", 0, len(rest) - len(rest.lstrip())) + 1 :]
    ).rstrip()
    while content.endswith(_RULES) or content == "---":
        content = content[:-3].rstrip()
    if "\\" in content:
        content = syntax.ESCAPED_HEADER.sub("", content)
        if content[0] == "\\" and syntax.is_metadata(content.lstrip("\\")):
            content = content[1:]
    return metadata, content


def _date(text: str, line: int, problems: list[Problem]) -> tuple[bool, str | None]:
    """Whether the text is meant as a date, and which."""
    try:
        day = parse_date(text)
    except ValueError as error:
        problems.append(Problem(line, "ENTRY_UNCLEAR", f"{error}; write it as YYYY-MM-DD"))
        return True, None
    return day is not None, day


@lru_cache(maxsize=1024)
def parse_confidence(text: str) -> float | None:
    match = _CONFIDENCE.match(text)
    if not match or match[3]:
        return match and syntax.CONFIDENCE.get(match[3].lower())
    number = float(match[1].replace(",", "."))
    number = number / 100 if match[2] or number > 10 else number
    return number if number <= 1 else None


def _plain(value: str) -> str:
    """A value without the backticks around its first part."""
    return value.replace("`", "", 2).strip() if value[:1] == "`" else value


def _entry(
    header: Header, body: str, role: str, line: int, problems: list[Problem], *, triggers: bool = True
) -> Draft | None:
    title, dated, day = " ".join(header.text.split()), False, None
    tier: Tier | None = None
    if title[:1] == "[" and (bracketed := syntax.BRACKETED_DATE.match(title)):
        dated, day = _date(bracketed[1], line, problems)
        title = bracketed[2] if dated else title
    if prefix := syntax.TIER_PREFIX.match(title):
        tier, title = syntax.TIERS.get(prefix[1].lower()), title[prefix.end() :]
    if not dated and title.endswith(")") and (bracket := title.rfind("(")) >= 0:
        dated, day = _date(title[bracket + 1 : -1], line, problems)
        title = title[:bracket].rstrip() if dated else title
    metadata, content = _split_metadata(body, triggers=triggers)
    if not (content or ((dated or metadata) and title)):
        return None  # a label over a group of entries

    draft = Draft(title, content, role, date=day, line=line)
    if "layer" in metadata and not tier:
        tier = syntax.TIERS.get(metadata["layer"].strip("`* ").partition(" ")[0].lower())
        if not tier:
            problems.append(Problem(line, "ENTRY_UNCLEAR", "`layer` names no tier; inscribed is assumed"))
    draft.tier = tier or "inscribed"
    if header.dated_subheading and (label := title.partition(":")[0].lower()) in syntax.CATEGORIES:
        draft.category = label
    _apply_metadata(draft, metadata, problems)
    if "when" in metadata:
        draft.tags = tuple(dict.fromkeys([*draft.tags, *metadata["when"].splitlines()]))
    if (led := syntax.BOLD_LED.match(content)) and led[2].rstrip(":").lower() == "when" and is_misspelt(led[3]):
        message = f"`when` names no trigger; write KIND:PATTERN, where KIND is one of {', '.join(KINDS)}"
        problems.append(Problem(line, "ENTRY_UNCLEAR", message))
    if not (dated or draft.date) and _DATE_INSIDE.search(title):
        problems.append(Problem(line, "ENTRY_UNCLEAR", "text follows the date, which counts only at the header's end"))
    return draft


def _apply_metadata(draft: Draft, metadata: dict[str, str], problems: list[Problem]) -> None:
    for key, value in metadata.items():
        if not value:
            continue
        if key == "source":
            draft.source = _plain(value)
        elif key == "confidence":
            confidence = parse_confidence(value[:80])
            draft.confidence = DEFAULT_CONFIDENCE if confidence is None else confidence
            if confidence is None:
                message = "`confidence` is not HIGH, MEDIUM, LOW or a number up to 1; HIGH is assumed"
                problems.append(Problem(draft.line, "ENTRY_UNCLEAR", message))
        elif key == "category":
            category = _plain(value)
            draft.category = category.lower() if category.lower() in syntax.CATEGORIES else category
        elif key == "domain":
            draft.domain = _plain(value).lower()
        elif key == "evidence":
            draft.evidence = value
        elif key == "tags":
            draft.tags = tuple(filter(None, (tag.strip("`[]\"' \t") for tag in value.split(","))))
        elif key == "supersedes" and value.strip("`. ").lower() not in _NOTHING:
            draft.supersedes = value.strip("`\"' ")
        elif key == "date" and not draft.date:
            dated, draft.date = _date(_plain(value), draft.line, problems)
            if not dated:
                problems.append(Problem(draft.line, "ENTRY_UNCLEAR", "`date` is no date; write it as YYYY-MM-DD"))
