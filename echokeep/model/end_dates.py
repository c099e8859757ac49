"""The last day on which a text holds, if it names one."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date

from echokeep.base.dates import parse_date
from echokeep.base.errors import usage_error

# A tag `until:DATE` says it outright.
UNTIL_TAG = "until:"
# In a longer text, a date further down ends one remark and not the whole.
_SHORT_TEXT = 400

_ENDING = re.compile(
    r"\b(?:until|till|through|thru|expires?|expiry|ends|valid to|lifts)\b[*_]*:?[*_]*\s+"
    r"(?:and including |on |at |the |end of )*[*_`]*(?=\w)",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"(?<=[a-z)`]{2}[.!?])\s+(?=[A-Z])|(?<=\d[.!?])\s+(?=[A-Z])|\n\s*\n|\n(?=\s*[-*] )")
_PAST = re.compile(r"\b(?:was|were|had|did|didn't|used|ran|went|took|lasted|stayed|remained|worked)\b", re.IGNORECASE)
_PRESENT = re.compile(r"\b(?:is|are|be|do|don't|no|never|must|so|use)\b", re.IGNORECASE)
_SEQUEL = re.compile(r"\b(?:[,;.] then|after that|afterwards|from then|since then|thereafter)\b", re.IGNORECASE)
_EITHER_WAY = re.compile(r"(\d\d?)[/-](\d\d?)[/-](\d{4})")
_LONGEST_DATE = 5  # words


def until_tag(argument: str) -> str:
    fix = "Give the last day on which it holds, as YYYY-MM-DD."
    try:
        day = parse_date(argument)
    except ValueError as error:
        raise usage_error(str(error), fix=fix) from None
    if not day:
        raise usage_error(f"{argument[:40]!r} is not a date", fix=fix)
    return UNTIL_TAG + day


def _parsed(text: str) -> str | None:
    with suppress(ValueError):
        return parse_date(text)
    # Of two readings the later is safe: the text is not withheld while it may still hold.
    if parts := _EITHER_WAY.fullmatch(text):
        day, month, year = *sorted(map(int, parts.groups()[:2])), int(parts[3])
        with suppress(ValueError):
            return date(year, month, day).isoformat()
    return None


def _date_at(text: str, written: date) -> str | None:
    words = [word for word in text.split()[: _LONGEST_DATE + 1] if word != "of"]
    starts = [" ".join(words[:count]).rstrip(".,;:!?)*_`") for count in range(len(words), 0, -1)]
    if whole := next(filter(None, map(_parsed, starts)), None):
        return whole
    # With no year it is the day of that name that lies nearest ahead, or a little behind.
    for start in (start for start in starts if any(map(str.isdigit, start))):
        for year in range(written.year - 1, written.year + 2):
            if (found := _parsed(f"{start} {year}")) and (written - date.fromisoformat(found)).days < 90:
                return found
    return None


def end_date(title: str, content: str, tags: Iterable[str], written: date) -> str | None:
    """As YYYY-MM-DD. A text that tells of the past, or says what comes after the date, has none."""
    stated = [_parsed(tag[len(UNTIL_TAG) :]) for tag in tags if tag.lower().startswith(UNTIL_TAG)]
    if any(stated):
        return max(filter(None, stated))
    text = f"{title}\n\n{content[:_SHORT_TEXT]}"
    if not _ENDING.search(text) or _SEQUEL.search(text):
        return None
    found = []
    for sentence in _SENTENCE_END.split(text)[: None if len(content) <= _SHORT_TEXT else 2]:
        # `save` makes a title by cutting the first line short, perhaps inside the date.
        if not sentence.endswith("…") and (_PRESENT.search(sentence) or not _PAST.search(sentence)):
            found += [_date_at(sentence[ending.end() :], written) for ending in _ENDING.finditer(sentence)]
    return max(filter(None, found), default=None)
