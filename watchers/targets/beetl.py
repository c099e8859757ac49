"""beetl's config in each project, and the registry and mirrors in `~/.beetl`."""

from collections.abc import Iterator

from echokeep.features.beetl import formats, hints
from echokeep.memory.context import Context
from echokeep.memory.source import Target
from echokeep.store.projects import Project


def beetl(ctx: Context, project: Project | None) -> Iterator[Target]:
    if not project:
        yield Target(hints.REGISTRY, ctx.home.beetl_dir, (formats.REGISTRY,))
        yield Target(hints.MIRROR, ctx.home.beetl_dir, (f"{formats.MIRRORS}/*/{formats.MIRROR}",))
        return
    yield Target(hints.SYNC, project.path, (formats.PROJECT_CONFIG,), project.id)


TARGETS = (beetl,)
