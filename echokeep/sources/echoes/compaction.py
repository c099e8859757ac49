"""Moving a role file's archival entries to its archive. This is the only code that rewrites an agent's file."""

import os
import time
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import NamedTuple

import structlog

from echokeep.api.compaction import Compacted
from echokeep.base.conflicts import conflict_error, conflict_line
from echokeep.base.errors import EchokeepError, explain
from echokeep.base.files import stamp
from echokeep.memory.context import Context
from echokeep.memory.states import recompute_state
from echokeep.memory.sweeps import judge
from echokeep.model.entries import Place, Rank
from echokeep.sources.echoes import late_writes, layout, splitting, sql, swapping
from echokeep.sources.echoes.indexing import KIND, read_file
from echokeep.sources.echoes.writer import role_lock, touch_signal
from echokeep.store import ageing, audit, files, placements, queue
from echokeep.store.db import Db
from echokeep.store.projects import Project
from echokeep.store.queue import Hint

log = structlog.get_logger()

# Well within the 30 seconds after which Rune takes a role lock for stale.
_LOOK_SECONDS = 5


class _Plan(NamedTuple):
    data: bytes
    kept: bytes
    leaving: list[int]
    archive: bytes  # the archive file's new content
    lines: dict[int, int]  # where in it each entry that it gains starts
    stamps: dict[Path, str | None]  # the plan holds for as long as the files have these


def _busy(path: Path) -> EchokeepError:
    return EchokeepError(
        "FILE_BUSY", "is being written; it was not compacted", fix="Try again when its agent is done.", path=path
    )


def role_files(ctx: Context, project: Project, checkout: Path) -> list[Path]:
    with ctx.store.read() as db:
        paths = [Path(hint.path) for hint in files.stamps(db, project.id) if hint.kind == KIND]
    return sorted(path for path in paths if layout.is_role_file(path) and project.checkout_of(path) == checkout)


def compact(ctx: Context, project: Project, path: Path, *, dry_run: bool) -> Compacted:
    """A failure is part of the result, so that one file never stops another."""
    result = Compacted(path)
    try:
        with ctx.store.read() as db:
            plan = _plan(ctx, db, project, result)
        if plan and not dry_run:
            _rewrite(ctx, project, result, plan)
    except (EchokeepError, OSError) as error:
        result.error = explain(error).as_json()
        if not result.backup:
            result.moved, result.archive = [], None
        log.warning("compact.skipped", path=str(path), code=explain(error).code, error=str(explain(error)))
    return result


def _numbered(folder: Path, day: str, suffix: str) -> Iterator[Path]:
    for number in count(1):
        yield folder / f"MEMORY-{day}{f'-{number}' if number > 1 else ''}{suffix}"


def _plan(ctx: Context, db: Db, project: Project, result: Compacted) -> _Plan | None:
    path = result.path
    at = placements.entries_at(db, project.id, str(path))
    judged = judge(ctx, db, ageing.facts(db, sql.active(db, at.values())))
    archival = {facts.pk: facts.id for facts, due in judged if due.layer == "archival"}
    if not archival:
        return None
    data = read_file(ctx, project, path)
    if line := conflict_line(path, limit=ctx.settings.limits.file_bytes):
        raise conflict_error(path, line)
    kept, taken = splitting.split(data, {line for line, pk in at.items() if pk in archival})
    result.tangled = len(archival) - len(taken)
    leaving = {at[line]: entry for line, entry in taken.items()}
    if not leaving:
        return None
    folder = path.parent / "archive"
    # Left there by a compaction that was cut short, or undone by a writer with an older copy.
    homes = [(pk, Path(file)) for pk, file in sql.archives_of(db, leaving) if Path(file).parent == folder]
    held = {file: splitting.entries(read_file(ctx, project, file)) for file in {file for _, file in homes}}
    shelved = {pk for pk, file in homes if leaving[pk].rstrip() in held[file]}
    gained = {pk: entry for pk, entry in leaving.items() if pk not in shelved}
    title = f"# {path.parent.name.capitalize()} Echoes, archived".encode() + splitting.newline_of(data) * 2
    for archive in _numbered(folder, ctx.today().isoformat(), ".md"):
        seen, old = stamp(archive), read_file(ctx, project, archive)
        whole = splitting.joined(old or title, b"".join(gained.values()))
        if whole and not archive.is_symlink() and (not old or len(whole) <= ctx.settings.limits.file_bytes):
            break
    lines = [draft.line for draft in splitting.read(whole).drafts] if whole else []
    result.moved, result.archive = [archival[pk] for pk in leaving], archive
    placed = dict(zip(reversed(gained), reversed(lines), strict=False))
    # The store's line numbers hold only for the bytes that it last read.
    indexed = files.stamps(db, project.id).get(Hint(KIND, str(path), project.id))
    return _Plan(data, kept, list(leaving), whole or b"", placed, {path: indexed, archive: seen})


def _await_quiet(ctx: Context, path: Path) -> None:
    if path.is_symlink():
        raise EchokeepError(
            "FILE_NOT_REGULAR", "a symbolic link is not compacted", fix="Replace it with a plain file.", path=path
        )
    seen, quiet = stamp(path), ctx.settings.upkeep.compact_quiet_seconds
    # Real time, which is what the file system stamps files with.
    age = max(time.time() - path.stat().st_mtime, 0)
    if ctx.stopping.wait(max(quiet - age, 0)) or stamp(path) != seen:
        raise _busy(path)


def _rewrite(ctx: Context, project: Project, result: Compacted, plan: _Plan) -> None:
    path, checkout = result.path, project.checkout_of(result.path)
    _await_quiet(ctx, path)
    with role_lock(checkout, path.parent.name):
        if any(stamp(file) != seen for file, seen in plan.stamps.items()):
            raise _busy(path)
        backup, deadline = _swap(ctx, project, result, plan), time.monotonic() + _LOOK_SECONDS
        try:
            # Until a look finds nothing new: a writer may have had the displaced file open.
            while True:
                ctx.stopping.wait(ctx.settings.watch.settle_seconds)
                if late_writes.was_rewritten(ctx, backup):
                    result.merged_bytes += late_writes.put_back(ctx, path, backup, ours=plan.kept)
                    result.moved = []
                    raise _busy(path)
                merged = late_writes.merge(ctx, backup)
                result.merged_bytes += merged
                if not merged or ctx.stopping.is_set() or time.monotonic() > deadline:
                    break
        finally:
            touch_signal(checkout / layout.PROJECT_SIGNAL)
    log.info("compact.finished", path=str(path), moved=len(result.moved), merged_bytes=result.merged_bytes)


def _swap(ctx: Context, project: Project, result: Compacted, plan: _Plan) -> Path:
    path, archive = result.path, result.archive
    assert archive is not None
    archive.parent.mkdir(exist_ok=True)
    names = _numbered(archive.parent, ctx.today().isoformat(), late_writes.SUFFIX)
    backup = next(name for name in names if not os.path.lexists(name))
    late_writes.note(ctx, path, backup, plan.data)
    # The worker waits meanwhile, and so cannot mistake one of two equal entries for the other.
    with ctx.store.write() as db:
        swapping.write_like(backup, plan.kept, path)
        try:
            # The archive first: a crash then leaves an entry in both files, never in neither.
            if plan.lines:
                swapping.write_like(archive, plan.archive, path)
            swapping.exchange(path, backup)
        except OSError:
            if backup.read_bytes() == plan.kept:
                backup.unlink()
            raise
        result.backup = backup
        source = placements.place_id(db, Place(project.id, str(path), KIND))
        if plan.lines:
            sql.copy_placements(db, source, Place(project.id, str(archive), KIND, Rank.ARCHIVE), plan.lines)
        placements.drop(db, source, str(path), plan.leaving)
        recompute_state(ctx, db, plan.leaving)
        changes = [audit.Change(project.id, entry_id, "compacted", None, archive.name) for entry_id in result.moved]
        audit.record(db, changes, at=ctx.timestamp())
        files.invalidate(db, project.id, str(path))
        queue.enqueue(
            ctx.store, [Hint(KIND, str(file), project.id) for file in (path, archive)], due=ctx.clock().timestamp()
        )
    return backup
