"""Finding the markers that a merge leaves in a Markdown file, and telling them from markers that it only quotes."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from echokeep.base.errors import BadFile
from echokeep.base.files import read_bytes
from echokeep.base.git import git

_SUFFIXES = (".md", ".mdc", ".markdown")
# `conflict-marker-size` and nested merges make markers longer than seven.
_LANDMARK = re.compile(
    rb"^(?:\xef\xbb\xbf)?(?:(?P<marker><{7,}+(?: [^\r\n]*+)?|={7,}+|>{7,}+(?: [^\r\n]*+)?)\r?$"
    rb"|[ \t]*+(?:[-*+] |\d++[.)] )?(?P<fence>`{3,}+(?![^\n]*`)|~{3,}+)(?P<info>[^\n]*+))",
    re.MULTILINE,
)


class _Marker(NamedTuple):
    start: int
    text: bytes
    quoted: bool  # it lies in a code fence that is closed


def _markers(data: bytes) -> Iterator[_Marker]:
    fence: bytes | None = None
    inside: list[_Marker] = []
    for match in _LANDMARK.finditer(data):
        if match["marker"]:
            marker = _Marker(match.start(), match["marker"], False)
            if fence:
                inside.append(marker)
            else:
                yield marker
        elif not fence:
            fence = match["fence"]
        elif match["fence"].startswith(fence) and not match["info"].strip():
            yield from (marker._replace(quoted=True) for marker in inside)
            fence, inside = None, []
    yield from inside


def _first_unquoted(markers: list[_Marker]) -> _Marker | None:
    """A row of `=` alone underlines a heading, and one of `>` is a deep quotation; together they end a conflict."""
    opening = divider = None
    for marker in markers:
        if marker.text.startswith(b"<"):
            opening = marker
            if not marker.quoted and marker.text.strip(b"< "):
                return marker
        elif marker.text.startswith(b"="):
            divider = marker
        elif divider and not marker.quoted:
            return opening or divider
        else:
            opening = divider = None
    return None


def _first_new(path: Path, markers: list[_Marker]) -> _Marker | None:
    """A merge can conflict inside a fence too. Git then has the file as unmerged, and neither side has the marker."""
    openings = [marker for marker in markers if marker.text.startswith(b"<")]
    sides = [git(path.parent, "cat-file", "blob", f":{stage}:./{path.name}") for stage in (2, 3)] if openings else []
    if not any(sides):
        return None
    ours, theirs = (Counter(marker.text for marker in _markers(side or b"")) for side in sides)
    now, known = Counter(marker.text for marker in markers), ours + theirs
    closings = [marker for marker in markers if marker.text.startswith(b">")]
    if not any(now[marker.text] > known[marker.text] for marker in (*openings, *closings)):
        return None
    return next((marker for marker in openings if not known[marker.text]), openings[0])


def conflict_line(path: Path, *, limit: int) -> int | None:
    """The line on which a Markdown file's first unresolved conflict starts. A file that cannot be read has none."""
    try:
        data = read_bytes(path, limit=limit) if path.suffix.lower() in _SUFFIXES else None
    except BadFile:
        return None
    if not data or (b"<<<<<<<" not in data and b">>>>>>>" not in data):
        return None
    data = b"\n".join(data.splitlines())
    markers = list(_markers(data))
    first = _first_unquoted(markers) or _first_new(path, markers)
    return data.count(b"\n", 0, first.start) + 1 if first else None


def conflict_error(path: Path, line: int) -> BadFile:
    return BadFile(
        "MERGE_CONFLICT",
        f"line {line}: a merge conflict starts here; the file's entries stay as they were",
        fix="Resolve the conflict. If the markers are only quoted, put them in a code fence.",
        path=path,
    )
