"""The files that `compact` displaced, which a slow writer may still have open."""

from collections.abc import Iterator

from echokeep.memory.context import Context
from echokeep.memory.source import Target
from echokeep.sources.echoes import late_writes
from echokeep.store.projects import Project


def displaced(ctx: Context, project: Project | None) -> Iterator[Target]:
    if project:
        for checkout in project.checkouts:
            yield Target(late_writes.KIND, checkout, late_writes.BACKUPS, project.id)


TARGETS = (displaced,)
