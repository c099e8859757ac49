"""Moving a role file's archival entries to its archive, and on request those that were retired."""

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
from echokeep.sources.echoes import layout, splitting, sql
from echokeep.sources.echoes.indexing import KIND, read_file
from echokeep.sources.echoes.rewriting import Rewrite, numbered
from echokeep.sources.echoes.writer import role_lock
from echokeep.store import ageing, audit, files, placements, queue
from echokeep.store.db import Db
from echokeep.store.projects import Project
from echokeep.store.queue import Hint

log = structlog.get_logger()


class _Plan(NamedTuple):
    data: bytes
    kept: bytes
    leaving: list[int]
    archive: bytes  # the archive file's new content
    lines: dict[int, int]  # where in it each entry that it gains starts
    stamps: dict[Path, str | None]  # the plan holds for as long as the files have these


def role_files(ctx: Context, project: Project, checkout: Path, *, retired: bool = False) -> list[Path]:
    """With `retired`, also the files that `save` made for one entry."""
    with ctx.store.read() as db:
        paths = [Path(hint.path) for hint in files.stamps(db, project.id) if hint.kind == KIND]
    live = (path for path in paths if layout.is_role_file(path) or (retired and not layout.is_archive(path)))
    return sorted(path for path in live if project.checkout_of(path) == checkout)


def compact(ctx: Context, project: Project, path: Path, *, dry_run: bool, retired: bool = False) -> Compacted:
    """A failure is part of the result, so that one file never stops another."""
    result = Compacted(path)
    try:
        with ctx.store.read() as db:
            plan = _plan(ctx, db, project, result, retired=retired)
        if plan and not dry_run:
            _rewrite(ctx, project, result, plan)
    except (EchokeepError, OSError) as error:
        result.error = explain(error).as_json()
        if not result.backup:
            result.moved, result.archive = [], None
        log.warning("compact.skipped", path=str(path), code=explain(error).code, error=str(explain(error)))
    return result


def _plan(ctx: Context, db: Db, project: Project, result: Compacted, *, retired: bool) -> _Plan | None:
    path = result.path
    at = placements.entries_at(db, project.id, str(path))
    judged = judge(ctx, db, ageing.facts(db, sql.active(db, at.values())))
    archival = {facts.pk: facts.id for facts, due in judged if due.layer == "archival"}
    if retired:
        archival |= sql.retired(db, at.values())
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
    for archive in numbered(folder, ctx.today().isoformat(), ".md"):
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


def _rewrite(ctx: Context, project: Project, result: Compacted, plan: _Plan) -> None:
    path, archive, checkout = result.path, result.archive, project.checkout_of(result.path)
    assert archive is not None

    def record(db: Db) -> None:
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

    rewrite = Rewrite(
        path, plan.data, plan.kept, plan.stamps, "compacted", {archive: plan.archive} if plan.lines else {}
    )
    try:
        rewrite.run(ctx, role_lock(checkout, path.parent.name), checkout / layout.PROJECT_SIGNAL, record)
        rewrite.drop_backup_of_own_file()
        # A file that was made for one entry goes with it.
        bare = len(plan.kept.strip().splitlines()) <= 1 and not splitting.read(plan.kept).drafts
        if bare and not layout.is_role_file(path) and path.read_bytes() == plan.kept:
            path.unlink()
    finally:
        result.backup, result.merged_bytes = rewrite.backup, rewrite.merged_bytes
        if not rewrite.stands:
            result.moved = []
    log.info("compact.finished", path=str(path), moved=len(result.moved), merged_bytes=result.merged_bytes)
