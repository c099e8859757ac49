"""The `[git]` table."""

from pydantic import PositiveInt

from echokeep.base.section import Section


class Git(Section):
    keep: bool = True
    """Keep the echoes that git takes out of a checkout. Off, they go missing; those kept already stay until dropped."""
    many_entries: PositiveInt = 10
    """When this many entries leave a project's files at once, `doctor` and the log warn."""
    separate_saves: bool = True
    """Give each save its own file wherever git may have to merge it. Off, saves go to `MEMORY.md`, and can conflict."""
