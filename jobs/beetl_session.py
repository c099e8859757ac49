"""A beetl session file changed."""

from pathlib import Path

from echokeep.features.beetl import hints, indexing
from echokeep.memory.context import Context
from echokeep.store.db import Db
from echokeep.store.projects import Project
from echokeep.store.queue import Observation
from jobs.registry import Commit, Handler, Outcome


def prepare(ctx: Context, project: Project | None, observation: Observation) -> Commit:
    assert project is not None
    found = indexing.read_file(ctx, project, Path(observation.path))

    def commit(db: Db) -> Outcome:
        if not observation.settled and indexing.may_be_mid_write(db, project, found):
            return Outcome(look_again=True)
        indexing.store(ctx, db, project, found)
        hints.request_sync(ctx, project)
        return Outcome(found.findings(), unwatched=not found.watched)

    return commit


HANDLERS = (Handler(hints.SESSION, prepare),)
