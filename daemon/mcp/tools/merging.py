"""The tool that merges projects."""

import os

from daemon.mcp.link import Reply, relay, served
from daemon.mcp.tool import Tool
from echokeep.api.projects import (
    MergeProjects,
)


def memory_merge_projects(source: str, apply: bool = False) -> Reply:
    """Merge the project at the path `source` into this one, as after this project was moved or cloned again.

    Without `apply` it only counts the entries that would move and those that would become one. Show the user
    that preview, and apply it only if they agree: the source is unregistered, and a merge cannot be undone.
    """
    path = os.path.join(served.project, os.path.expanduser(source))
    return relay(MergeProjects(project=served.project, source=path, apply=apply))


TOOLS = (Tool(memory_merge_projects, "extra", "destroys"),)
