"""The signals by which Rune says that it has written an echo file."""

from collections.abc import Iterator

from echokeep.memory.context import Context
from echokeep.memory.source import Target
from echokeep.sources.echoes import layout
from echokeep.store.projects import Project


def dirty_signals(ctx: Context, project: Project | None) -> Iterator[Target]:
    if not project:
        yield Target("dirty_signal", ctx.home.claude_dir, (layout.GLOBAL_SIGNAL,))
        return
    for checkout in project.checkouts:
        yield Target("dirty_signal", checkout, (layout.PROJECT_SIGNAL,), project.id)


TARGETS = (dirty_signals,)
