"""What the readers of other tools' files share."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from echokeep.base.errors import BadFile
from echokeep.model.entries import Draft
from echokeep.model.private import strip_private
from echokeep.model.redaction import redact


def unusable(path: Path, cause: str, *, fix: str = "Correct the file, and import it again.") -> BadFile:
    return BadFile("EXPORT_INVALID", f"{cause}; nothing was imported", fix=fix, path=path)


def in_parts(draft: Draft, path: Path, *, entry_bytes: int) -> Iterator[Draft]:
    """A long note as several entries, cut between lines. No file keeps what truncating would drop."""
    if len(draft.content.encode(errors="replace")) <= entry_bytes:
        yield draft
        return
    parts, room = [list[str]()], entry_bytes
    # Redact first: a key of several lines could be cut in half.
    for line in redact(strip_private(draft.content)).splitlines(keepends=True):
        size = len(line.encode(errors="replace"))
        if size > entry_bytes:
            cause = f"the note at line or row {draft.line} has a line of more than {entry_bytes:,} bytes"
            raise unusable(path, cause, fix="Break the line, or raise `limits.entry_bytes` in config.toml.")
        if size > room:
            parts.append([])
            room = entry_bytes
        parts[-1].append(line)
        room -= size
    for number, lines in enumerate(parts, 1):
        yield replace(draft, title=f"{draft.title} (part {number})", content="".join(lines).strip("\n"))
