"""Checks of Claude Code's memory folders."""

from collections.abc import Iterator

from echokeep.base.findings import Finding
from echokeep.memory.context import Context
from echokeep.memory.projects import is_available
from echokeep.sources.claude import configured, layout
from echokeep.store import projects


def shared_claude_memory(ctx: Context) -> Iterator[Finding]:
    with ctx.store.read() as db:
        registered = projects.registered(db)
    for project in registered:
        for folder in layout.memory_folders(ctx.home, project):
            if is_available(project) and (others := layout.namesakes(ctx, project)):
                paths = " and ".join(sorted(str(sharer.path) for sharer in (project, *others)))
                yield Finding(
                    "CLAUDE_MEMORY_SHARED",
                    "warning",
                    str(folder),
                    f"Claude Code keeps the memory of {paths} in this one folder, so it is indexed for none of them",
                    "Rename one of the projects' folders, or run `echokeep project remove` on it.",
                )


def unread_claude_memory(ctx: Context) -> Iterator[Finding]:
    with ctx.store.read() as db:
        registered = projects.registered(db)
    for project in registered:
        if file := configured.refused(ctx.home, project.path):
            yield Finding(
                "CLAUDE_MEMORY_UNREAD",
                "info",
                file,
                "`autoMemoryDirectory` is not followed: it holds the project, or a committed file leads out of it",
                "Name a folder that holds only memory, and trust the project in Claude Code.",
            )


CHECKS = (shared_claude_memory, unread_claude_memory)
