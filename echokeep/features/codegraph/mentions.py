"""What an entry's text seems to cite. Whether it exists is for `ties` to find out."""

import re
from typing import NamedTuple

_QUOTED = re.compile(r"`([^`\n]{1,300})`")
# Both patterns start at the beginning of a run and never give any of it back, so a scan is linear.
_PATH = re.compile(
    r"(?<![\w./\\@+~-])(?P<path>(?:[\w.\\@+~/-]|(?<=/)[\[(]{1,2}[\w.-]{1,60}[\])]{1,2}(?=[/.]))++)"
    r"(?:`?(?::L?|#L|,? \(?(?:on |at )?lines? )(?P<first>\d{1,7})(?:[-–]L?(?P<last>\d{1,7}))?"
    r"|(?:::?|#)(?P<symbol>[^\W\d]\w*+(?:(?:\.|::)\w++)*+))?",
    re.IGNORECASE,
)
_NAME = re.compile(r"(?<![\w$/\\.-])(?P<name>[^\W\d][\w$]*+(?:(?:\.|::|#)[^\W\d][\w$]*+)*+)(?![/\\-])(?P<called>\()?")
_SEPARATOR = re.compile(r"::|#")
_CODE_SHAPED = re.compile(r"[^\W_]_+[^\W_]|^_|[a-z][A-Z]|\w\.\w")
_MAY_CITE = re.compile(r"[`_/\\(]|[.:]\w|[a-z][A-Z]|file\b")


class Place(NamedTuple):
    path: str
    first: int = 0  # 0 if no lines are named
    last: int = 0
    symbol: str = ""


class Mentions(NamedTuple):
    places: list[Place]
    # Each name, and whether it can only be code: `retry_budget` or `charge()`, but not `status`.
    names: dict[str, bool]


def _path(written: str) -> str:
    return written.replace("\\", "/").rstrip(".").removeprefix("./")


def mentions(text: str) -> Mentions:
    if not _MAY_CITE.search(text):
        return Mentions([], {})
    quoted = _QUOTED.findall(text)
    places = []
    # Only backticks can show where a path with spaces or brackets ends, or that a plain word is a file.
    for span in quoted:
        path, _, line = span.partition(":")
        first, _, last = line.partition("-")
        if line and not all(len(number) < 8 and number.isdecimal() for number in (first, last or first)):
            continue
        places.append(Place(_path(path), int(first or 0), int(last or first or 0)))
    for found in _PATH.finditer(text):
        path = _path(found["path"])
        if "/" in path or "." in path or (path.endswith("file") and path[0].isupper()):
            first = int(found["first"] or 0)
            places.append(Place(path, first, int(found["last"] or first), _SEPARATOR.sub(".", found["symbol"] or "")))
    names = {}
    alone = {span.partition("(")[0].split()[-1] for span in quoted if span.partition("(")[0].strip()}
    for found in _NAME.finditer(text):
        name = _SEPARATOR.sub(".", found["name"]).removeprefix("self.").removeprefix("this.")
        if found["called"] or _CODE_SHAPED.search(name):
            names[name] = True
        elif found["name"] in alone:
            names.setdefault(name, False)
    return Mentions(list(dict.fromkeys(place for place in places if place.path.strip("/"))), names)
