"""How it shows that a project uses a group of MCP tools."""

from collections.abc import Callable
from pathlib import Path

from echokeep.api.clients import ToolGroup
from echokeep.features.codegraph.sql import crawls
from echokeep.features.flame import sql as flame
from echokeep.features.history.sql import switches as history
from echokeep.features.levelsets import sql as levelsets
from echokeep.features.planning import sql as planning
from echokeep.store.db import Db
from echokeep.store.projects import Project

# `save` writes under .rune/echoes too, so only the roles of Rune's own agents count.
_RUNE_ROLES = ("planner", "workers", "reviewer", "auditor", "orchestrator")
_RUNE_FILES = (".rune/talisman.yml", ".claude/talisman.yml", *(f".rune/echoes/{role}" for role in _RUNE_ROLES))


def _uses_rune(folder: Path) -> bool:
    return any((folder / name).exists() for name in _RUNE_FILES) or any(folder.glob("tmp/.rune-*"))


IN_USE: dict[ToolGroup, Callable[[Db, Project], object]] = {
    "rune": lambda db, project: _uses_rune(project.path),
    # Rune starts a gated run in the middle of a session, when the tools have long been listed.
    "flame": lambda db, project: _uses_rune(project.path) or flame.in_use(db, project.id),
    "levelsets": lambda db, project: levelsets.in_use(db, project.id),
    "plans": lambda db, project: planning.ideas(db, project.id, None) or planning.plans(db, project.id, None),
    "code": lambda db, project: crawls.get(db, project.id).at,
    "history": lambda db, project: project.id in history.enabled(db),
}
