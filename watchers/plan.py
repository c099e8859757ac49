"""A source says which files matter: patterns under a root, and the kind of observation they become."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from echokeep.base.discovery import collect
from echokeep.memory.context import Context
from echokeep.memory.projects import is_available
from echokeep.store.projects import GLOBAL, Project


class Target(NamedTuple):
    """Patterns match in any letter case. `*` matches dot files too; `**` is any depth of folders."""

    kind: str
    root: Path
    patterns: tuple[str, ...]
    project_id: int = GLOBAL


# Called for each project, and with None for what belongs to the user.
Source = Callable[[Context, Project | None], Iterable[Target]]
_SOURCES: list[Source] = []


def targets(ctx: Context, project: Project | None) -> list[Target]:
    if not _SOURCES:
        _SOURCES[:] = collect("watchers.targets", "SOURCES")
    if project and not is_available(project):
        return []
    return [target for source in _SOURCES for target in source(ctx, project)]
