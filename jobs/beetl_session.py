"""A beetl session file changed."""

from pathlib import Path

from echokeep.beetl import hints, indexing
from echokeep.context import Context
from echokeep.store import files
from echokeep.store.db import Db
from echokeep.store.projects import Project
from echokeep.store.queue import Observation
from jobs.kinds import Commit, Handler, Outcome


def prepare(ctx: Context, project: Project | None, observation: Observation) -> Commit:
    assert project is not None
    found = indexing.read_file(ctx, project, Path(observation.path))

    def unwatch() -> None:
        """Left on record, the file would count as gone at every rescan."""
        with ctx.store.write(durable=False) as db:
            files.record(db, observation.hint, None, None, at=ctx.timestamp())

    def commit(db: Db) -> Outcome:
        if not observation.settled and indexing.may_be_mid_write(db, project, found):
            return Outcome(look_again=True)
        indexing.store(ctx, db, project, found)
        hints.request_sync(ctx, project)
        if not found.watched:
            db.after_commit(unwatch)
        return Outcome(found.findings())

    return commit


HANDLERS = (Handler(hints.SESSION, prepare),)
