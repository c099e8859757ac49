"""What a writer that took no lock wrote to a file which `compact` had displaced."""

import json
import os
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from echokeep.context import Context
from echokeep.echoes.splitting import newline_of
from echokeep.echoes.swapping import exchange
from echokeep.errors import EchokeepError
from echokeep.files import read_bytes
from echokeep.store import meta
from echokeep.store.compaction import DISPLACED


class _Displaced(NamedTuple):
    """A file that was swapped out, and the part of it that is accounted for."""

    path: str
    size: int
    sha256: str
    merging_from: int | None = None  # the size of the live file when a merge began

    def starts(self, data: bytes) -> bool:
        return sha256(data[: self.size]).hexdigest() == self.sha256


def _read(ctx: Context, path: Path | str) -> bytes:
    return read_bytes(Path(path), limit=ctx.settings.limits.file_bytes) or b""


def note(ctx: Context, file: Path, backup: Path, accounted: bytes) -> None:
    """Kept in the store, so that neither a crash nor a very slow writer goes unnoticed."""
    _put(ctx, file, _Displaced(str(backup), len(accounted), sha256(accounted).hexdigest()))


def _put(ctx: Context, file: Path, displaced: _Displaced) -> None:
    with ctx.store.write() as db:
        meta.put(db, f"{DISPLACED}{file}", json.dumps(displaced))


def _noted(ctx: Context, file: Path) -> _Displaced | None:
    with ctx.store.read() as db:
        value = meta.get(db, f"{DISPLACED}{file}")
    return _Displaced(*json.loads(value)) if value else None


def waiting(ctx: Context, file: Path) -> Path | None:
    """The file's backup, if something was appended to it that has not been merged."""
    noted = _noted(ctx, file)
    if noted and os.path.isfile(noted.path) and os.path.getsize(noted.path) > noted.size:
        return Path(noted.path) if noted.starts(_read(ctx, noted.path)) else None
    return None


def was_rewritten(ctx: Context, file: Path) -> bool:
    noted = _noted(ctx, file)
    return noted is not None and not noted.starts(_read(ctx, noted.path))


def merge(ctx: Context, file: Path) -> int:
    """Append to the file what was appended to its backup. Returns the bytes added."""
    noted = _noted(ctx, file)
    data = _read(ctx, noted.path) if noted else b""
    if not noted or not noted.starts(data) or not (tail := data[noted.size :]):
        return 0
    current = _read(ctx, file)
    if noted.merging_from is None:
        _put(ctx, file, noted._replace(merging_from=len(current)))
    # A writer may have renamed a copy that has it over the file, or a crash came just after the merge.
    if current.startswith(data) or (noted.merging_from is not None and tail in current[noted.merging_from :]):
        tail = b""
    elif current and not current.endswith((b"\n", b"\r")) and data[: noted.size].endswith((b"\n", b"\r")):
        tail = newline_of(current) + tail
    with open(file, "ab") as opened:
        opened.write(tail)
        opened.flush()
        os.fsync(opened.fileno())
    note(ctx, file, Path(noted.path), data)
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
    return merge(ctx, file)
