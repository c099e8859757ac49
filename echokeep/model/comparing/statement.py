"""A text as far as comparing it needs: its words, its values, and what it turns down."""

import re
import unicodedata
from collections.abc import Set
from functools import lru_cache
from typing import NamedTuple

from echokeep.model.comparing.vocabulary import (
    CHANGE,
    CHOSEN,
    FILLER,
    NEGATION,
    NOW,
    NUMBER_WORDS,
    REFUSAL,
    REFUSED,
    SPELLINGS,
    stem,
)
from echokeep.model.terms import STOP_WORDS, indexed

_LEAD = re.compile(r"^[ \t>|]*+(?:(?:[-*+]|\d{1,3}[.)])[ \t]++)?(?:\[[ xX]\] )?", re.MULTILINE)
_METADATA = re.compile(
    r"^\*\*(?:source|confidence|category|domain|tags|when|date)\*\*:.*", re.IGNORECASE | re.MULTILINE
)
_KIND_OF_TEXT = re.compile(r"\A(?:rule|note|lesson|important|critical|how to apply|why|instead): *", re.IGNORECASE)
_EMPHASIS = re.compile(r"(?<![/*])\*\*(?!/)")
_LABEL = re.compile(r"(.{2,60}?)(?::\s| [—–-] | \| )")
_CODE = re.compile(r"`([^`\n]+)`|^([a-z][^#\n]{0,200}?) +# ", re.MULTILINE)
# Some scripts write no spaces, and the keyword index knows how to part their words.
_UNSPACED = re.compile(r"[^\x00-\u0dff]+")
_CAPITALISED = re.compile(r"(?<=[\w,] )[A-Z][\w.-]*")
_TOKEN = re.compile(r"(?<![\w-])(?:--?|\.)?\w++(?:[./:'=@-]{1,3}\w++)*+")
_MEASURE = re.compile(r"\b(\d++)(?:ms|s|m|h|d|[kmg]i?b|px)\b", re.IGNORECASE)
_TECHNICAL = re.compile(r"[\d/_=@]|^[-.]|\w\w\.\w|[a-z][A-Z]")
_CLAUSE_END = re.compile(
    r"[.;:!?](?:\s|$)|[()]|\s[—–-]+\s|,\s(?=(?:and |just |always )?(?:use|run|we|it|prefer|keep|go)\b)"
    r"|\s(?:but|because|so|since|in favou?r of)\s"
)
# "Never commit without testing" forbids no commit, and "from A to B" asks for B.
_EXCEPTION = re.compile(r"\b(?:without|unless|until|except|before|only)\b", re.IGNORECASE)
_SUCCESSOR = re.compile(r"\b(?:to|with|for|by)\b")
_SUCCESSION = ("replac", "switch", "mov", "migrat", "chang", "dropped", "ditched", "abandoned", "away")
_PREFERENCE = re.compile(r"\b(prefer\w* [^.;]{1,80}?) (?:over|to) ", re.IGNORECASE)
_PHRASES = (
    (re.compile(r"\bGo(?= (?:files?|code|tests?|modules?|services?|packages?)\b)|(?<=\w )Go\b"), "golang"),
    (re.compile(r"\b[Pp]ull[ -][Rr]equests?\b|\bPRs\b"), "PR"),
    (re.compile(r"\b[Ee]nd[ -]to[ -]end\b"), "e2e"),
    (re.compile(r"(?i)\b(GitHub(?= Actions)|GitLab(?= CI\b)|React(?= Native| Query)|Testing(?= Library)) "), r"\1-"),
    (re.compile(r"\btimes? out\b"), "timeout"),
)
_FIRST_SENTENCE = re.compile(r".{20,300}?(?:[.!;](?= \S)|(?= [—–] | because ))")
_EMPTY_WORDS = STOP_WORDS - {"before", "after"}


class Clause(NamedTuple):
    words: tuple[str, ...]  # those that carry meaning, in order
    negated: tuple[str, ...]  # the word next to each negation


class Statement(NamedTuple):
    sequence: tuple[str, ...]  # every word's stem, in order
    words: frozenset[str]  # those that carry meaning
    values: frozenset[str]  # those that are code, paths or numbers
    names: frozenset[str]  # those with a capital in mid-sentence, or that are named as a choice
    code: tuple[tuple[str, ...], ...]  # each code span's words
    label: frozenset[str]  # the words before a colon or dash that opens it
    refused: frozenset[str]  # words that stand only in what it turns down
    refusals: tuple[frozenset[str], ...]  # the words of each clause that turns something down
    demands: tuple[frozenset[str], ...]  # and of the other clauses
    clauses: tuple[Clause, ...]
    announces_change: bool
    says_now: bool
    turns_down: bool
    opening: str  # its first sentence, if others follow
    written: tuple[str, ...]  # every word as it was written, in code if it stands there too


def _is_compound(token: str) -> bool:
    """Plain words joined by hyphens, which a flag or a tool's name is not."""
    return token[0] != "-" and token.replace("-", "").isalpha() and token.lower() not in SPELLINGS


def _tokens(text: str) -> list[str]:
    tokens: list[str] = _TOKEN.findall(text)
    if "-" not in text:
        return tokens
    return [
        part
        for token in tokens
        for part in (token.split("-") if "-" in token and _is_compound(token) else [token])
        if part
    ]


@lru_cache(maxsize=4096)
def _stem(token: str) -> str:
    word = token.lower().removesuffix("'s")
    return NUMBER_WORDS.get(word) or stem(word)


def _meaningful(text: str) -> set[str]:
    return set(map(_stem, set(_tokens(text.lower())) - _EMPTY_WORDS)) - FILLER


def _sides(clause: str) -> tuple[str, str]:
    """What a clause turns down, and the rest of it."""
    if passive := REFUSED.search(clause):
        before, comma, subject = clause[: passive.start()].rpartition(",")
        start, after = len(before + comma), passive.end()
        end = (_SUCCESSOR if "replaced" in passive[0] else _EXCEPTION).search(clause, after)
    elif refusal := REFUSAL.search(clause):
        subject, start, after = "", refusal.start(), refusal.end()
        end = (_SUCCESSOR if refusal[0].lower().startswith(_SUCCESSION) else _EXCEPTION).search(clause, after)
    else:
        return "", clause
    if end and end[0].lower() in ("without", "unless", "until", "before"):
        return "", clause
    stop = end.start() if end else len(clause)
    return f"{subject} {clause[after:stop]}", f"{clause[:start]} {clause[stop:]}"


def _clause(text: str, meaningful: Set[str]) -> Clause:
    words: list[str] = []
    places = []
    for stretch in NEGATION.split(text):
        places.append(len(words))
        words += (word for word in map(_stem, _tokens(stretch)) if word in meaningful)
    # A negation at the end ("... is forbidden") belongs to the word before it.
    return Clause(tuple(words), tuple(words[min(place, len(words) - 1)] for place in places[1:] if words))


def read_statement(text: str) -> Statement:
    text = _METADATA.sub("", unicodedata.normalize("NFKC", text).replace("’", "'"))
    text = _LEAD.sub("", _KIND_OF_TEXT.sub("", _LEAD.sub("", _EMPHASIS.sub("", text)).strip()))
    text = _MEASURE.sub(r"\1", _UNSPACED.sub(lambda run: indexed(run[0]), text))
    for phrase, word in _PHRASES:
        text = phrase.sub(word, text)
    spans = [inline or commented for inline, commented in _CODE.findall(text)]
    code = tuple(filter(None, (tuple(map(_stem, _tokens(span))) for span in spans)))
    text = " ".join(text.split())
    tokens = _tokens(text)
    values = {_stem(token) for token in set(tokens) if _TECHNICAL.search(token) or token.lower() in NUMBER_WORDS}
    values = (values | {word for span in code for word in span}) - {"e.g", "i.e"}
    prose = CHANGE.sub(" ", text)
    parts = _CLAUSE_END.split(_PREFERENCE.sub(r"\1 rather than ", text))
    clauses = [_sides(part) for part in parts]
    words = _meaningful(prose) | values
    refusals, demands = ([frozenset(_meaningful(clause[side]) & words) for clause in clauses] for side in (0, 1))
    in_code = {_stem(token): token for token in _tokens(" ".join(spans))}
    label = _LABEL.match(prose)
    return Statement(
        tuple(map(_stem, tokens)),
        frozenset(words),
        frozenset(values),
        frozenset(_meaningful(" ".join(_CAPITALISED.findall(text) + CHOSEN.findall(text))) & words),
        code,
        frozenset(_meaningful(label[1]) if label else ()),
        frozenset().union(*refusals).difference(*demands),
        tuple(filter(None, refusals)),
        tuple(filter(None, demands)),
        tuple(clause for part in parts if len((clause := _clause(part, words)).words) > 1),
        prose != text,
        bool(NOW.search(text)),
        bool(REFUSAL.search(text) or REFUSED.search(text)),
        first[0] if (first := _FIRST_SENTENCE.match(text)) else "",
        tuple(in_code.get(_stem(token), token) for token in tokens),
    )
