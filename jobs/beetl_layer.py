"""The registry or a mirror in `~/.beetl` changed."""

from pathlib import Path

from echokeep.features.beetl import hints, tracking
from echokeep.memory.context import Context
from echokeep.store.projects import Project
from echokeep.store.queue import Observation
from jobs.registry import Commit, Handler, Outcome


def prepare(ctx: Context, project: Project | None, observation: Observation) -> Commit:
    if observation.kind == hints.REGISTRY:
        found = tracking.registry_changed(ctx)
    else:
        found = tracking.mirror_changed(ctx, Path(observation.path))
    return lambda db: Outcome(found)


HANDLERS = (Handler(hints.REGISTRY, prepare), Handler(hints.MIRROR, prepare))
