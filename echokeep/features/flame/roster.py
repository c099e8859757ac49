"""Which team and task a hook call belongs to, from Rune's run files. Standard library only."""

import json
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from echokeep.base.errors import BadFile
from echokeep.base.files import read_text
from echokeep.features.flame.tasks import NAME, SIGNALS, Task, bases, workflow_of

LEAD = "team-lead"
_RUN_FILE = re.compile(r"\.rune-(arc-)?([a-z]+-.+)\.json")


def json_object(path: Path) -> dict[str, Any]:
    """Empty for a file that is absent, half written or of another shape."""
    try:
        value = json.loads(read_text(path, limit=2**22) or "{}")
    except (BadFile, ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


def _active_teams(base: Path) -> Iterator[str]:
    for file in sorted((base / "tmp").glob(".rune-*.json"), reverse=True):
        if (match := _RUN_FILE.fullmatch(file.name)) and json_object(file).get("status") == "active":
            yield (match[1] or "rune-") + match[2]


def _teams(folder: Path, team: str | None) -> list[tuple[Path, str]]:
    found = [(base, name) for base in bases(folder) for name in ([team] if team else _active_teams(base))]
    return [(base, name) for base, name in found if NAME.fullmatch(name)]


def _owners(base: Path, team: str) -> dict[str, object]:
    ownership = json_object(base / SIGNALS / team / "inscription.json").get("task_ownership")
    claims = ownership.items() if isinstance(ownership, dict) else ()
    return {task: claim.get("owner") for task, claim in claims if isinstance(claim, dict) and NAME.fullmatch(task)}


def _open_tasks(base: Path, team: str, agents: Sequence[str]) -> list[Task]:
    owned = (Task(base, team, task) for task, owner in _owners(base, team).items() if owner in agents)
    return [task for task in owned if not os.path.exists(task.accepted_marker)]


def writing(folder: Path, agents: Sequence[str], *, team: str | None, task: str | None) -> list[Task]:
    """The tasks that a write may be part of. `team` and `task` are given where the harness knows them."""
    if not task and (not agents or LEAD in agents):
        return []
    teams = [(base, name) for base, name in _teams(folder, team) if team or workflow_of(name) == "work"]
    if task:
        return [Task(base, name, task) for base, name in teams if NAME.fullmatch(task)]
    return [owned for base, name in teams for owned in _open_tasks(base, name, agents)]


def completing(folder: Path, agents: Sequence[str], *, team: str | None, task: str) -> Task | None:
    """The task behind a completion. Without `team`, only a member of an active run has one."""
    teams = _teams(folder, team)
    if not NAME.fullmatch(task) or not teams or not (team or agents):
        return None
    named = [Task(base, name, task) for base, name in teams]
    for candidate in named:
        if _owners(candidate.base, candidate.team).get(task) in agents:
            return candidate
    for candidate in named:
        # The harness numbers its tasks itself, so its id need not be the one in Rune's plan.
        if task not in _owners(candidate.base, candidate.team):
            owned = _open_tasks(candidate.base, candidate.team, agents)
            if owned and not os.path.exists(candidate.file):
                return max(owned, key=lambda each: each.has_passed_gate)
    for candidate in named:
        reviews = filter(None, map(candidate.review, agents))
        unclaimed = task not in _owners(candidate.base, candidate.team)
        if any(map(os.path.exists, reviews)) or (unclaimed and os.path.exists(candidate.file)):
            return candidate
    return named[0] if team else None
