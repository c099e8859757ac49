"""What a writer that took no lock wrote to a file which `compact` had displaced."""

import json
import os
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from echokeep.base.errors import EchokeepError
from echokeep.base.files import read_bytes
from echokeep.memory.context import Context
from echokeep.model.redaction import REDACTED
from echokeep.sources.echoes import layout
from echokeep.sources.echoes.splitting import newline_of
from echokeep.sources.echoes.swapping import exchange
from echokeep.store import meta
from echokeep.store.texts import Text

KIND = "displaced"
# No echo pattern matches this, so the entries in a backup are not indexed a second time.
SUFFIX = ".md.bak"
BACKUPS = tuple(f"{folder}/*/archive/MEMORY-*{SUFFIX}" for folder in layout.ECHO_FOLDERS)


class _Displaced(NamedTuple):
    """Which file a backup was, and the part of it that is accounted for."""

    name: str
    size: int
    sha256: str
    merging_from: int | None = None  # the size of the live file when a merge began

    def starts(self, data: bytes) -> bool:
        return sha256(data[: self.size]).hexdigest() == self.sha256


def _read(ctx: Context, path: Path) -> bytes:
    return (
        read_bytes(
            path,
            limit=ctx.settings.limits.file_bytes,
            setting="limits.file_bytes",
            within=layout.role_folder(path).parent,
        )
        or b""
    )


def _put(ctx: Context, backup: Path, displaced: _Displaced) -> None:
    with ctx.store.write() as db:
        meta.put(db, f"{KIND}:{backup}", json.dumps(displaced))


def _noted(ctx: Context, backup: Path) -> _Displaced | None:
    with ctx.store.read() as db:
        value = meta.get(db, f"{KIND}:{backup}")
    return _Displaced(*json.loads(value)) if value else None


def note(ctx: Context, file: Path, backup: Path, accounted: bytes) -> None:
    """Kept in the store, so that neither a crash nor a very slow writer goes unnoticed."""
    _put(ctx, backup, _Displaced(file.name, len(accounted), sha256(accounted).hexdigest()))


def has_grown(ctx: Context, backup: Path) -> bool:
    noted = _noted(ctx, backup)
    return noted is not None and backup.is_file() and backup.stat().st_size > noted.size


def was_rewritten(ctx: Context, backup: Path) -> bool:
    noted = _noted(ctx, backup)
    return noted is not None and not noted.starts(_read(ctx, backup))


def merge(ctx: Context, backup: Path) -> int:
    """Append to the live file what was appended to its backup, under the role lock. Returns the bytes added."""
    noted, data = _noted(ctx, backup), _read(ctx, backup)
    if not noted or not noted.starts(data) or not (tail := data[noted.size :]):
        return 0
    file = layout.role_folder(backup) / noted.name
    current = _read(ctx, file)
    if noted.merging_from is None:
        _put(ctx, backup, noted._replace(merging_from=len(current)))
    # A writer may have renamed a copy that has it over the file, or a crash came just after the merge.
    if current.startswith(data) or (noted.merging_from is not None and tail in current[noted.merging_from :]):
        tail = b""
    elif current and not current.endswith((b"\n", b"\r")) and data[: noted.size].endswith((b"\n", b"\r")):
        tail = newline_of(current) + tail
    with open(file, "ab") as opened:
        opened.write(tail)
        opened.flush()
        os.fsync(opened.fileno())
    note(ctx, file, backup, data)
    return len(tail)


def put_back(ctx: Context, file: Path, backup: Path, *, ours: bytes) -> int:
    """Undo the swap, because another writer's whole new version was displaced. Returns the bytes merged into it."""
    if not _read(ctx, file).startswith(ours):
        raise EchokeepError(
            "COMPACT_CONFLICT",
            f"two writers replaced the file while it was compacted; the other version is {backup}",
            fix="Compare the two files, and copy over what is missing.",
            path=file,
        )
    exchange(file, backup)
    note(ctx, file, backup, ours)
    return merge(ctx, backup)


def displaced_holding(files: list[str], text: Text) -> list[str]:
    """The copies that `compact` has kept of these files, and that have the text in them."""
    pieces = [
        piece.strip().encode() for line in (text.content or text.title).splitlines() for piece in line.split(REDACTED)
    ]
    longest = max(pieces, key=len, default=b"")
    kept = {copy for file in files for copy in layout.role_folder(Path(file)).glob("archive/*.bak") if copy.is_file()}
    return [str(copy) for copy in sorted(kept) if not os.access(copy, os.R_OK) or longest in copy.read_bytes()]
