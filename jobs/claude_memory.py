"""One of Claude Code's memory files changed."""

from pathlib import Path

from echokeep.memory.context import Context
from echokeep.sources.claude import layout
from echokeep.sources.claude.indexing import snapshot, withdraw
from echokeep.store.db import Db
from echokeep.store.projects import Project
from echokeep.store.queue import Observation
from jobs.registry import Commit, Handler, Outcome


def prepare(ctx: Context, project: Project | None, observation: Observation) -> Commit:
    assert project is not None
    path = Path(observation.path)
    if not layout.is_memory_of(ctx.home, project, path):
        return _disown(ctx, observation, [project])
    if namesakes := layout.namesakes(ctx, project):
        return _disown(ctx, observation, [project, *namesakes])
    current = snapshot(ctx, project.id, path)

    def commit(db: Db) -> Outcome:
        done = current.store(ctx, db, settled=observation.settled)
        figures: dict[str, object] = {"added": done.added, "edited": done.edited, "removed": done.removed}
        return Outcome(current.findings, look_again=done.unsettled, log=figures)

    return commit


def _disown(ctx: Context, observation: Observation, holders: list[Project]) -> Commit:
    """For a file that is still there, but is no longer these projects' own."""

    def commit(db: Db) -> Outcome:
        for holder in holders:
            withdraw(ctx, db, holder.id, observation.path)
        return Outcome(unwatched=True)

    return commit


HANDLERS = (Handler(layout.KIND, prepare),)
