"""Git's log of where each checkout's HEAD has been."""

import os
from collections.abc import Iterator

from echokeep.base.checkouts import git_folder
from echokeep.memory.context import Context
from echokeep.memory.source import Target
from echokeep.store.projects import Project


def heads(ctx: Context, project: Project | None) -> Iterator[Target]:
    if not (project and ctx.settings.git.keep):
        return
    for checkout in project.checkouts:
        if checkout == project.path and not os.path.isfile(checkout / ".git"):
            yield Target("head", checkout, (".git/logs/HEAD",), project.id)
        else:
            yield Target("head", git_folder(checkout), ("logs/HEAD",), project.id)


TARGETS = (heads,)
