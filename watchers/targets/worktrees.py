"""Git's record of a project's linked worktrees."""

from collections.abc import Iterator

from echokeep.memory.context import Context
from echokeep.memory.source import Target
from echokeep.store.projects import Project


def worktrees(ctx: Context, project: Project | None) -> Iterator[Target]:
    if project:
        yield Target("worktrees", project.path, (".git/worktrees/*/gitdir",), project.id)
        for worktree in project.worktrees:
            yield Target("worktrees", worktree, (".git",), project.id)


TARGETS = (worktrees,)
