"""Echo files, and the signals by which Rune says that it has written one."""

from collections.abc import Iterator

from echokeep.memory.context import Context
from echokeep.sources.echoes import layout
from echokeep.sources.echoes.indexing import KIND
from echokeep.store.projects import Project
from watchers.plan import Target


def echoes(ctx: Context, project: Project | None) -> Iterator[Target]:
    if not project:
        yield Target(KIND, ctx.home.claude_dir, layout.GLOBAL_FILES)
        yield Target("dirty_signal", ctx.home.claude_dir, (layout.GLOBAL_SIGNAL,))
        return
    for checkout in project.checkouts:
        yield Target(KIND, checkout, layout.PROJECT_FILES, project.id)
        yield Target("dirty_signal", checkout, (layout.PROJECT_SIGNAL,), project.id)


SOURCES = (echoes,)
