"""Reading a transcript in short steps, each from where the last one stopped."""

import os
import sqlite3
from contextlib import closing
from dataclasses import asdict, dataclass, field
from functools import cache, partial
from pathlib import Path
from typing import Any, BinaryIO
from zlib import crc32

from echokeep.api.history import Client
from echokeep.base.errors import BadFile
from echokeep.features.history import locations
from echokeep.features.history.clients import opencode
from echokeep.features.history.clients.claude import ClaudeReader
from echokeep.features.history.clients.codex import CodexReader
from echokeep.features.history.clients.gemini import GeminiReader
from echokeep.features.history.clients.lines import LineReader
from echokeep.features.history.clients.values import parsed
from echokeep.features.history.events import Batch
from echokeep.features.history.records import Setting
from echokeep.features.history.sql import switches
from echokeep.memory.context import Context
from echokeep.store import files, queue
from echokeep.store.db import Db
from echokeep.store.projects import GLOBAL, Project
from echokeep.store.queue import Hint

# A step ends at either limit. It takes some tens of milliseconds, and ends sooner if a request comes in.
STEP_BYTES = 4 * 2**20
_STEP_RECORDS = 1000
_HURRIED_BYTES = 2**16
# A longer line is passed over.
LINE_BYTES = 32 * 2**20
_READERS: dict[Client, type[LineReader]] = {"claude": ClaudeReader, "codex": CodexReader, "gemini": GeminiReader}
_SEAL_BYTES = 512


@dataclass
class Step:
    batch: Batch
    memo: object = None  # for the next step
    more: bool = False
    watched: bool = True


@dataclass
class _Position:
    offset: int = 0
    seal: int = 0  # of the bytes before the offset, by which a file that was written anew is known
    read_for: str = ""  # the mark of the project whose history has all before the offset
    setting: tuple[Any, ...] = ()
    notes: dict[str, str] = field(default_factory=dict)


def read_step(ctx: Context, client: Client, hint: Hint) -> Step:
    with ctx.store.read() as db:
        marks, memo = switches.enabled(db), files.memo(db, hint)
    path = Path(hint.path)
    step = Step(Batch(ctx, client), watched=bool(marks) and locations.is_watched(ctx, client, path))
    try:
        if not (step.watched and path.is_file()):
            return step
        if client == "opencode":
            _read_database(ctx, hint, memo or {}, marks, step)
        else:
            with path.open("rb", buffering=2**16) as file:
                _read_lines(ctx, client, file, _Position(**memo or {}), marks, step)
    except FileNotFoundError:
        pass  # the client has just cleaned it up
    except PermissionError as error:
        raise BadFile(
            "FILE_UNREADABLE", f"cannot be read: {error.strerror}", fix="Make it readable.", path=path
        ) from None
    return step


def _seal(file: BinaryIO, offset: int) -> int:
    return crc32(os.pread(file.fileno(), min(offset, _SEAL_BYTES), max(0, offset - _SEAL_BYTES)))


def _reader(ctx: Context, client: Client, path: Path, at: _Position) -> LineReader:
    fresh = Setting(folder=locations.gemini_folder(ctx, path)) if client == "gemini" else Setting()
    return _READERS[client](path, Setting(*at.setting) if at.offset else fresh, at.notes)


def _read_lines(ctx: Context, client: Client, file: BinaryIO, at: _Position, marks: dict[int, str], step: Step) -> None:
    path = Path(file.name)
    one_object = path.suffix == ".json"
    if one_object or at.read_for not in marks.values() or at.seal != _seal(file, at.offset):
        # Until a file names its folder, any project's mark will do.
        at = _Position(read_for=next(iter(marks.values())))
    reader, project, taken = _reader(ctx, client, path, at), None, 0
    file.seek(offset := at.offset)
    while not step.more and (line := file.read(LINE_BYTES) if one_object else file.readline(LINE_BYTES)):
        data = {} if reader.is_noise(line) else parsed(line)
        if not (data or line.endswith(b"\n") or len(line) == LINE_BYTES):
            break  # it is still being written
        records = [(reader.setting, record) for record in reader.read(data, offset)]
        if not project and (records or reader.setting.folder):
            project = locations.project_of(ctx, client, path, reader.setting.folder)
            # Of another project's session nothing is read past its folder, and nothing is kept.
            if not (project and project.id in marks):
                return
            at.read_for = marks[project.id]
        for setting, record in records:
            assert project is not None
            step.batch.add(project, setting, record)
        offset, taken = offset + len(line), taken + len(records)
        room = _HURRIED_BYTES if ctx.requests.others() else STEP_BYTES
        step.more = not one_object and (offset - at.offset >= room or taken >= _STEP_RECORDS)
    step.memo = asdict(_Position(offset, _seal(file, offset), at.read_for, tuple(reader.setting), reader.notes))


def _read_database(ctx: Context, hint: Hint, memo: dict[str, Any], marks: dict[int, str], step: Step) -> None:
    path = Path(hint.path)
    if path.name.endswith("-wal"):
        # Our own reading can touch this file, though never its size or its time of change.
        info = path.stat()
        step.memo = {"written": [info.st_size, info.st_mtime_ns]}
        if info.st_size and step.memo != memo:
            queue.enqueue(ctx.store, [hint._replace(path=hint.path.removesuffix("-wal"))], due=ctx.clock().timestamp())
        return
    read_for = list(marks.values())
    cursor = opencode.Cursor(**memo["cursor"]) if set(read_for) <= set(memo.get("read_for", ())) else opencode.Cursor()
    project_at = cache(partial(locations.project_at, ctx))

    def wanted(folder: str) -> Project | None:
        project = project_at(folder)
        return project if project and project.id in marks else None

    try:
        with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True, timeout=0.2)) as db:
            found, step.more = opencode.read(db, cursor, wanted, STEP_BYTES // 4)
    except sqlite3.Error as error:
        # Left as it is, it would be taken for a fault of our own store.
        problem = f"opencode's database cannot be read: {error}"
        if getattr(error, "sqlite_errorname", "").startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
            raise OSError(problem) from None
        fix = "It is read again when it changes. If opencode itself opens it, upgrade echokeep."
        raise BadFile("TRANSCRIPT_UNREADABLE", problem, fix=fix, path=path) from None
    for setting, record in found:
        if project := wanted(setting.folder):
            step.batch.add(project, setting, record)
    step.memo = {"read_for": read_for, "cursor": asdict(cursor)}


def waiting(db: Db) -> list[Hint]:
    kinds = locations.KINDS.values()
    return [row.hint for row in queue.observations(db, "pending", "claimed") if row.kind in kinds]


def unread_bytes(db: Db, hint: Hint) -> int:
    """Roughly: opencode's database counts whole for as long as it waits."""
    try:
        return max(0, os.path.getsize(hint.path) - int((files.memo(db, hint) or {}).get("offset", 0)))
    except OSError:
        return 0


def look_again(ctx: Context, db: Db) -> None:
    """Enqueue every known transcript, since some that were passed over may be wanted now."""
    known = [hint for hint in files.stamps(db, GLOBAL) if hint.kind in locations.KINDS.values()]
    queue.enqueue(ctx.store, known, due=ctx.clock().timestamp())
