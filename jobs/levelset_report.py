"""A levelset report or a checkpoint changed."""

from pathlib import Path

from echokeep.base.errors import BadFile
from echokeep.base.files import decode, read_text
from echokeep.base.findings import Finding
from echokeep.base.front_matter import read_front_matter
from echokeep.features.levelsets import checkpoint, layout, synthesis
from echokeep.features.levelsets import sql as levelsets
from echokeep.features.levelsets.indexing import Snapshot, snapshot
from echokeep.features.levelsets.report import CHECKPOINT_TYPE, is_checkpoint
from echokeep.features.levelsets.settings import LevelsetsSettings
from echokeep.features.levelsets.sql import Filed
from echokeep.memory.context import Context
from echokeep.store.db import Db
from echokeep.store.projects import Project
from echokeep.store.queue import Observation
from jobs.registry import Commit, Handler, Outcome


def _check_seal(path: Path, text: str | None) -> Snapshot:
    if text is None or checkpoint.is_intact(text):
        return Snapshot()
    message = "the checkpoint was changed after it was written"
    fix = "Restore it from git, and put the correction in a new report."
    return Snapshot(findings=(Finding("CHECKPOINT_EDITED", "error", str(path), message, fix),))


def _read(ctx: Context, project: Project, path: Path) -> Snapshot:
    checkout = project.checkout_of(path)
    if layout.checkpoint_number(path) is not None:
        return _check_seal(
            path, read_text(path, limit=ctx.settings.limits.file_bytes, setting="limits.file_bytes", within=checkout)
        )
    if not layout.is_report_name(path.name):
        return Snapshot()
    data = layout.read(path, limit=ctx.settings.of(LevelsetsSettings).file_bytes, within=checkout)
    text = decode(data or b"", path)
    if read_front_matter(text).fields.get("type") == CHECKPOINT_TYPE:
        return _check_seal(path, text)
    if not data or is_checkpoint(path, text):
        return Snapshot()
    return snapshot(ctx, project, path, text, path.stat().st_mtime)


def prepare(ctx: Context, project: Project | None, observation: Observation) -> Commit:
    assert project is not None
    path = Path(observation.path)

    def file(db: Db, row: Filed | None) -> None:
        if row and not levelsets.in_use(db, project.id):
            db.after_commit(ctx.replan_watches)
        if levelsets.put_report(db, project.id, observation.path, row):
            synthesis.request(ctx, db, project)

    try:
        current = _read(ctx, project, path)
    except BadFile as error:
        if layout.checkpoint_number(path) is not None:
            raise
        finding = Finding.of(error)

        def refuse(db: Db) -> Outcome:
            # A checkpoint must not leave a report out without saying so.
            file(db, Filed(observation.path))
            return Outcome([finding])

        return refuse

    def commit(db: Db) -> Outcome:
        done = current.store(ctx, db, project, path, settled=observation.settled)
        file(db, current.row)
        figures: dict[str, object] = {"added": done.added, "edited": done.edited, "removed": done.removed}
        return Outcome(current.findings, look_again=done.unsettled, log=figures)

    return commit


HANDLERS = (Handler(layout.REPORT, prepare),)
