"""Where to watch for reports, checkpoints and signals."""

import glob
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from echokeep.features.levelsets import layout
from echokeep.features.levelsets import sql as stored
from echokeep.memory.context import Context
from echokeep.memory.source import Target
from echokeep.store.projects import Project

# Awaited in every project. A first report in another agent's new folder is found by the next rescan.
_COMMON_AGENTS = (".claude", ".codex", ".cursor", ".gemini", ".copilot")


def _agents_with_memory(checkout: Path) -> list[str]:
    with suppress(OSError):  # the walk reports a folder that cannot be listed
        return [
            glob.escape(name)
            for name in os.listdir(checkout)
            if name.startswith(".")
            and any(os.path.isdir(f"{checkout}/{name}/{memory}") for memory in ("MEMORY", "Memory", "memory"))
        ]
    return []


def watch(ctx: Context, project: Project | None) -> Iterator[Target]:
    if not project:
        return
    with ctx.store.read() as db:
        in_use = stored.in_use(db, project.id)
    for checkout in project.checkouts:
        # `.*` costs a watch on every dot folder, which only a project that uses levelsets should pay.
        agents = [".*"] if in_use else [*_COMMON_AGENTS, *_agents_with_memory(checkout)]
        anchors = (f"{agent}/{layout.MEMORY}/{layout.REPORT_NAME}" for agent in agents)
        yield Target(layout.REPORT, checkout, (*layout.REPORT_FILES, *anchors), project.id)
        yield Target(layout.SIGNAL, checkout, layout.SIGNAL_FILES, project.id)
