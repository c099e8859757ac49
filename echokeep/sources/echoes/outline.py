"""Finding the headers that start entries, and telling them from headers quoted in a code fence."""

from bisect import bisect_right
from typing import NamedTuple

from echokeep.base.dates import parse_date
from echokeep.sources.echoes.syntax import BRACKETED_DATE, LANDMARK


class Header(NamedTuple):
    start: int
    end: int
    text: str
    dated_subheading: bool


class Outline(NamedTuple):
    headers: list[Header]
    # Where the first fence starts whose reading could change when more is appended.
    first_doubt: int | None


class _Fence(NamedTuple):
    start: int
    marker: str
    bare: bool


def _is_dated(heading: str) -> bool:
    match = BRACKETED_DATE.match(heading)
    try:
        return bool(match and parse_date(match[1]))
    except ValueError:
        return True


def outline(text: str) -> Outline:
    headers, fences = [], []
    for match in LANDMARK.finditer("\n" + text):
        hashes, fence, rest = match.groups()
        if fence:
            fences.append(_Fence(match.start(), fence, not rest.strip()))
        elif len(hashes) == 2 or _is_dated(rest):
            headers.append(Header(match.start(), match.end() - 1, rest, len(hashes) == 3))
    if not fences:
        return Outline(headers, None)

    starts = [header.start for header in headers]
    fence_starts = [fence.start for fence in fences]
    quoted: set[int] = set()
    doubt = None
    # Markers that no later fence can close, so that many open fences cost one search.
    endless: list[str] = []
    index = 0
    while index < len(fences):
        opener = fences[index]
        first = bisect_right(starts, opener.start)
        closing = None
        if not any(opener.marker.startswith(marker) for marker in endless):
            closing = _closing(fences, index, starts[first] if first < len(starts) else len(text))
            if closing is None:
                endless.append(opener.marker)
        last = first if closing is None else bisect_right(starts, fences[closing].start)
        if doubt is None and (closing is None or last > first):
            doubt = opener.start
        if closing is not None and last > first:
            # Headers lie between. Either they are quoted, or the fence was left open and this
            # "closing" line opens a later entry's code; then the fences from here on pair up without it.
            entry_end = starts[last] if last < len(starts) else len(text)
            in_entry = bisect_right(fence_starts, entry_end) - closing
            if not fences[closing].bare or (in_entry % 2 == 0 and (len(fences) - closing) % 2 == 0):
                closing = None
            else:
                quoted.update(range(first, last))
        index = (index if closing is None else closing) + 1
    return Outline([header for number, header in enumerate(headers) if number not in quoted], doubt)


def _closing(fences: list[_Fence], opening: int, next_header: int) -> int | None:
    """The next fence of the opener's kind. Before the next header only a bare one counts."""
    marker = fences[opening].marker
    for index in range(opening + 1, len(fences)):
        fence = fences[index]
        if fence.marker.startswith(marker) and (fence.bare or fence.start > next_header):
            return index
    return None
