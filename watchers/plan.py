"""Which files matter: those of each source, and those in `watchers/targets`, which hold no entries."""

from functools import cache

from echokeep.base.discovery import collect
from echokeep.memory.context import Context
from echokeep.memory.projects import is_available
from echokeep.memory.source import Target, Watch
from echokeep.store.projects import Project


@cache
def other_targets() -> list[Watch]:
    return collect("watchers.targets", "TARGETS")


def targets(ctx: Context, project: Project | None) -> list[Target]:
    if project and not is_available(project):
        return []
    watches = (*(source.watch for source in ctx.extensions.sources), *other_targets())
    return [target for watch in watches for target in watch(ctx, project)]
