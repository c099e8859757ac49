"""Our part of a harness's `hooks`: for each event a list of groups, each with a matcher and its commands."""

import math
from collections.abc import Iterable
from typing import Any

from daemon.hooks.claude import EDITING_TOOLS
from daemon.hooks.gates import CHILD_SECONDS
from daemon.hooks.main import DEADLINES
from daemon.setup.config_file import InvalidConfig, Table
from daemon.setup.launch import hook_command, is_hook_command

# A hook's own deadline starts once Python is up; the harness's timeout is only a backstop.
_START_SECONDS = 2
_TOOLS = {
    "pre-tool-use": ("Bash", *EDITING_TOOLS),
    "post-tool-use": ("Bash", "Read", *EDITING_TOOLS),
    "post-tool-use-failure": ("Bash",),
}


def _group(event: str) -> dict[str, Any]:
    timeout = math.ceil(DEADLINES[event]) + _START_SECONDS
    if event in ("pre-tool-use", "task-completed"):
        timeout += math.ceil(CHILD_SECONDS)  # with no daemon, a gate waits for a child process
    matcher = {"matcher": "|".join(_TOOLS[event])} if event in _TOOLS else {}
    return {**matcher, "hooks": [{"type": "command", "command": hook_command(event), "timeout": timeout}]}


def _without_ours(groups: list[Any]) -> list[Any]:
    kept = []
    for group in groups:
        hooks = group.get("hooks") if isinstance(group, dict) else None
        if not (isinstance(hooks, list) and hooks):
            kept.append(group)
        elif others := [
            hook for hook in hooks if not (isinstance(hook, dict) and is_hook_command(hook.get("command")))
        ]:
            kept.append(group | {"hooks": others})
    return kept


def add_hooks(document: Table, *, events: Iterable[str]) -> None:
    table = document.setdefault("hooks", {})
    if not isinstance(table, dict):
        raise InvalidConfig("`hooks` is not an object")
    for event in events:
        name = event.title().replace("-", "")
        groups = table.get(name, [])
        if not isinstance(groups, list):
            raise InvalidConfig(f"`hooks.{name}` is not a list")
        # In the place of the old one, so that the groups after it do not move.
        place = next((index for index, group in enumerate(groups) if not _without_ours([group])), len(groups))
        table[name] = [*_without_ours(groups[:place]), _group(event), *_without_ours(groups[place:])]


def remove_hooks(document: Table) -> None:
    table = document.get("hooks")
    if not (isinstance(table, dict) and table):
        return
    for name, groups in list(table.items()):
        if isinstance(groups, list) and groups:
            table[name] = _without_ours(groups)
            if not table[name]:
                del table[name]
    if not table:
        del document["hooks"]
