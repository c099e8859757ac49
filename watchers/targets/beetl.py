"""beetl's sessions and config in each project, and the registry and mirrors in `~/.beetl`."""

from collections.abc import Iterator

from echokeep.features.beetl import formats, hints
from echokeep.features.beetl.settings import BeetlSettings
from echokeep.memory.context import Context
from echokeep.store.projects import Project
from watchers.plan import Target


def beetl(ctx: Context, project: Project | None) -> Iterator[Target]:
    if not project:
        yield Target(hints.REGISTRY, ctx.home.beetl_dir, (formats.REGISTRY,))
        yield Target(hints.MIRROR, ctx.home.beetl_dir, (f"{formats.MIRRORS}/*/{formats.MIRROR}",))
        return
    yield Target(hints.SYNC, project.path, (formats.PROJECT_CONFIG,), project.id)
    for checkout in project.checkouts:
        yield Target(hints.SESSION, checkout, (ctx.settings.of(BeetlSettings).session_glob,), project.id)


SOURCES = (beetl,)
