"""A signal was sent, changed or removed."""

from functools import partial
from pathlib import Path

import structlog

from echokeep.base.errors import BadFile
from echokeep.base.findings import Finding
from echokeep.features.levelsets import layout
from echokeep.features.levelsets import sql as levelsets
from echokeep.features.levelsets.signals import Signal, read_signal
from echokeep.features.levelsets.sql import Posted
from echokeep.memory import erasure
from echokeep.memory.context import Context
from echokeep.model.propose import clean
from echokeep.store.db import Db
from echokeep.store.projects import Project
from echokeep.store.queue import Observation
from jobs.registry import Commit, Handler, Outcome

log = structlog.get_logger()


def _row(signal: Signal) -> Posted:
    sender, to, subject = map(clean, (signal.sender, signal.to, signal.subject))
    return Posted(
        str(signal.path), signal.id, signal.type, sender, to, subject, signal.priority == "urgent", signal.is_open
    )


def _announce(project: Project, row: Posted) -> None:
    # No subject: a log cannot be erased if it is taken off the record later.
    log.warning("signal.urgent", type=row.type, to=row.addressee, path=row.path, project=str(project.path))


def prepare(ctx: Context, project: Project | None, observation: Observation) -> Commit:
    assert project is not None
    path = Path(observation.path)
    try:
        signal, findings = read_signal(ctx, project, path), []
    except BadFile as error:
        signal, findings = None, [Finding.of(error)]
    row = _row(signal) if signal else None

    def commit(db: Db) -> Outcome:
        if row and not levelsets.in_use(db, project.id):
            db.after_commit(lambda: ctx.replan_watches(project.id))
        was_urgent = levelsets.is_urgent(db, project.id, path.stem)
        old = levelsets.put_signal(db, project.id, observation.path, row)
        # The subject may have gone because it is off the record now.
        if old and (findings or (row and row.subject != old.subject)):
            erasure.scrub_after_commit(ctx, db)
        if row and not was_urgent and levelsets.is_urgent(db, project.id, path.stem):
            db.after_commit(partial(_announce, project, row))
        return Outcome(findings)

    return commit


HANDLERS = (Handler(layout.SIGNAL, prepare),)
