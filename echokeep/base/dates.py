"""Dates as people write them."""

import calendar
import re
from datetime import date

_MONTHS = ("january february march april may june july august september october november december").split()  # noqa: SIM905
_NAME = rf"(?P<name>{'|'.join(month[:3] for month in _MONTHS)})[a-z]*\.?"
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?"
_TIME = r"(?:(?:t|,? )\d{1,2}:\d\d[\d:.]* ?(?:[ap]m|z|utc|[+-][\d:]+)?)?"
_SHAPES = [
    re.compile(rf"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?{shape}{_TIME}")
    for shape in (
        r"(?P<year>\d{4})[-/.](?P<month>\d{1,2})(?:[-/.](?P<day>\d{1,2}))?",
        r"(?P<year>20\d\d)(?P<month>0[1-9]|1[0-2])(?P<day>[0-3]\d)",
        rf"{_NAME} (?:{_DAY},? )?(?P<year>\d{{4}})",
        rf"{_DAY}[ .-]+{_NAME}[ ,-]+(?P<year>\d{{4}})",
        r"(?P<day>\d{1,2})\.(?P<month>\d{1,2})\.(?P<year>\d{4})",
        r"(?P<first>\d{1,2})[/-](?P<second>\d{1,2})[/-](?P<year>\d{4}|\d\d)",
    )
]
_RANGE = re.compile(r" (?:to|through|until|-) |\.\.")
_DASHES = str.maketrans(dict.fromkeys("‐‑‒–—−", "-"))


def parse_date(text: str) -> str | None:
    """YYYY-MM-DD, or None if the text is no date. A range or a month counts as its end.

    Raises ValueError, saying why, for a date that is ambiguous or does not exist.
    """
    if len(text) == len("YYYY-MM-DD") and text[4] == text[7] == "-":
        try:
            date.fromisoformat(text)
            return text
        except ValueError:
            pass
    if len(text) > 80:
        return None
    end = _RANGE.split(" ".join(text.translate(_DASHES).lower().split()))[-1].strip()
    match = next(filter(None, (shape.fullmatch(end) for shape in _SHAPES)), None)
    if not match:
        return None
    parts = match.groupdict()
    year = int(parts["year"])
    if "first" in parts:
        month, day = sorted((int(parts["first"]), int(parts["second"])))
        if year < 100 or month != day <= 12:
            raise ValueError(f"the date {end} can be read in more than one way")
    else:
        named = (number for number, name in enumerate(_MONTHS, 1) if name[:3] == parts.get("name"))
        month, day = next(named, None) or int(parts["month"]), int(parts["day"] or -1)
    try:
        return date(year, month, day if day >= 0 else calendar.monthrange(year, month)[1]).isoformat()
    except ValueError:
        raise ValueError(f"the date {end} does not exist") from None
