"""Taking entries out of an echo file's bytes, so that every entry reads as it did before."""

import codecs
import re
from collections.abc import Collection
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from echokeep.base.files import unix_newlines
from echokeep.model.entries import Draft
from echokeep.model.private import closed_blocks, strip_private
from echokeep.sources.echoes.outline import outline
from echokeep.sources.echoes.reader import Reading, read_echoes

_LINE_END = re.compile(rb"\r\n?|\n")


class Split(NamedTuple):
    kept: bytes
    taken: dict[int, bytes]  # by the line on which each started


def _text(data: bytes) -> str:
    return unix_newlines(data.decode("utf-8-sig", "replace"))


def read(data: bytes) -> Reading:
    return read_echoes(_text(data), role="")


def _reads_as(data: bytes, drafts: list[Draft]) -> bool:
    return [replace(draft, line=0) for draft in read(data).drafts] == [replace(draft, line=0) for draft in drafts]


def newline_of(data: bytes) -> bytes:
    first = _LINE_END.search(data)
    return first[0] if first else b"\n"


def _ended(data: bytes, newline: bytes) -> bytes:
    return data if not data or data.endswith((b"\n", b"\r")) else data + newline


def _hides_more(entry: bytes) -> bool:
    """Whether a private block here holds other entries, or has a lone tag that could pair up with another."""
    text = _text(entry)
    if any(outline(text[start:end]).headers for start, end in closed_blocks(text)):
        return True
    # An open tag swallows what follows, and a stray closing one ends what was opened before.
    return not strip_private(f"{text}.").endswith(".") or bool(strip_private(f"<private>{text}"))


def _parts(data: bytes, reading: Reading) -> tuple[bytes, dict[int, bytes]]:
    """What comes before the first header, and what each header's line starts."""
    bom = codecs.BOM_UTF8 if data.startswith(codecs.BOM_UTF8) else b""
    rows = data[len(bom) :].splitlines(keepends=True)
    starts = [*reading.header_lines, len(rows) + 1]
    parts = {start: b"".join(rows[start - 1 : end - 1]) for start, end in pairwise(starts)}
    return bom + b"".join(rows[: starts[0] - 1]), parts


def entries(data: bytes) -> set[bytes]:
    """Each entry's bytes, without the blank lines after it."""
    return {part.rstrip() for part in _parts(data, read(data))[1].values()}


def split(data: bytes, lines: Collection[int]) -> Split:
    """Take out the entries that start on these lines, except those that the reading of others depends on."""
    before = read(data)
    preamble, parts = _parts(data, before)
    free = [draft.line for draft in before.drafts if draft.line in lines and not _hides_more(parts[draft.line])]
    # How an open code fence is read depends on every fence after it.
    sure = [line for line in free if outline(_text(parts[line])).first_doubt is None]
    fenceless = [line for line in sure if b"```" not in parts[line] and b"~~~" not in parts[line]]
    for chosen in (free, sure, fenceless):
        taken = {line: parts[line] for line in chosen}
        kept = preamble + b"".join(part for line, part in parts.items() if line not in taken)
        staying = [draft for draft in before.drafts if draft.line not in taken]
        leaving = [draft for draft in before.drafts if draft.line in taken]
        if _reads_as(kept, staying) and _reads_as(b"".join(taken.values()), leaving):
            return Split(kept, taken)
    return Split(data, {})


def joined(archive: bytes, entries: bytes) -> bytes | None:
    """The archive with the entries at its end; None if either would then be read differently."""
    whole = _ended(archive, newline_of(entries)) + entries
    return whole if _reads_as(whole, read(archive).drafts + read(entries).drafts) else None


def with_entry_replaced(data: bytes, line: int, expected: str, text: str) -> bytes | None:
    """None unless the entry on this line has just the `expected` words, and every other still reads the same."""
    before = read(data)
    preamble, parts = _parts(data, before)
    old = parts[line]
    if _text(old).split() != expected.split():
        return None
    parts[line] = text.rstrip().encode().replace(b"\n", newline_of(data)) + old[len(old.rstrip()) :]
    whole = preamble + b"".join(parts.values())
    drafts = [read(text.encode()).drafts[0] if draft.line == line else draft for draft in before.drafts]
    return whole if _reads_as(whole, drafts) else None
