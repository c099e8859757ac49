"""Rune signalled a change. The signal stays: Rune's own search server consumes it by deleting it."""

from echokeep.memory.context import Context
from echokeep.store.projects import Project
from echokeep.store.queue import Observation
from jobs.registry import Commit, Handler, Outcome


def prepare(ctx: Context, project: Project | None, observation: Observation) -> Commit:
    return lambda db: Outcome(rescan=True)


HANDLERS = (Handler("dirty_signal", prepare),)
