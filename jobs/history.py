"""A transcript grew, and the job that tends history."""

from functools import partial

from echokeep.api.history import Client
from echokeep.features.history import erasing, failures, locations, reading
from echokeep.features.history.settings import HistorySettings
from echokeep.features.history.sql import switches
from echokeep.memory.context import Context
from echokeep.store.db import Db
from echokeep.store.projects import Project
from echokeep.store.queue import Observation
from jobs.registry import Commit, Handler, Job, Outcome


def prepare(client: Client, ctx: Context, project: Project | None, observation: Observation) -> Commit:
    step = reading.read_step(ctx, client, observation.hint)

    def commit(db: Db) -> Outcome:
        stored = step.batch.store(db)
        if stored and step.batch.has_causes:
            db.after_commit(partial(ctx.run_soon, "history"))
        return Outcome(memo=step.memo, more=step.more, unwatched=not step.watched, log={"events": stored})

    return commit


def tend(ctx: Context, *, dry_run: bool) -> dict[str, object]:
    """Delete old history, and suggest a lesson for each failure that recurs."""
    expired = erasing.expire(ctx, dry_run=dry_run)
    with ctx.store.read() as db:
        project_ids = list(switches.enabled(db))
    suggested = sum(failures.suggest(ctx, project_id, dry_run=dry_run) for project_id in project_ids)
    return {"expired": expired, "suggested": suggested, "changed": expired + suggested}


HANDLERS = tuple(Handler(kind, partial(prepare, client), background=True) for client, kind in locations.KINDS.items())
JOBS = (Job("history", tend, lambda settings: settings.of(HistorySettings).every_seconds),)
