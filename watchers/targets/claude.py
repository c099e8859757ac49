"""Claude Code's own memory files for a project."""

from collections.abc import Iterator

from echokeep.memory.context import Context
from echokeep.sources.claude import layout
from echokeep.store.projects import Project
from watchers.plan import Target


def claude_memory(ctx: Context, project: Project | None) -> Iterator[Target]:
    # Nothing tells whose a memory is in a folder that two projects share, so neither gets it.
    if not project or (layout.memory_folders(ctx.home, project) and layout.namesakes(ctx, project)):
        return
    root, name = layout.projects_folder(ctx.home), layout.folder_pattern(str(project.path))
    if "*" in name:
        yield Target(layout.KIND, root, (f"{name}/memory/*.md",), project.id)
    else:
        yield Target(layout.KIND, root / name / "memory", ("*.md",), project.id)


SOURCES = (claude_memory,)
