"""Our part of a harness's `hooks`: for each event a list of groups, each with a matcher and its commands.

Cursor lists the commands themselves, each with its matcher.
"""

from typing import Any

from daemon.setup.config_file import InvalidConfig, Table
from daemon.setup.hook_events import HOOKS, Hook
from daemon.setup.launch import hook_command, is_hook_command


def _group(hook: Hook, client: str) -> dict[str, Any]:
    matcher = {"matcher": hook.matcher} if hook.matcher else {}
    timeout = hook.seconds * 1000 if client == "gemini" else hook.seconds
    command = {"command": hook_command(hook.event, client), "timeout": timeout}
    return matcher | (command if client == "cursor" else {"hooks": [{"type": "command", **command}]})


def _is_ours(hook: object) -> bool:
    return isinstance(hook, dict) and is_hook_command(hook.get("command"))


def _without_ours(groups: list[Any]) -> list[Any]:
    kept = []
    for group in groups:
        hooks = group.get("hooks") if isinstance(group, dict) else None
        if not (isinstance(hooks, list) and hooks):
            kept += [] if _is_ours(group) else [group]
        elif others := [hook for hook in hooks if not _is_ours(hook)]:
            kept.append(group | {"hooks": others})
    return kept


def add_hooks(document: Table, *, client: str) -> None:
    if client == "cursor":
        document.setdefault("version", 1)
    table = document.setdefault("hooks", {})
    if not isinstance(table, dict):
        raise InvalidConfig("`hooks` is not an object")
    for hook in HOOKS[client]:
        name = hook.name
        groups = table.get(name, [])
        if not isinstance(groups, list):
            raise InvalidConfig(f"`hooks.{name}` is not a list")
        # In the place of the old one, so that the groups after it do not move.
        place = next((index for index, group in enumerate(groups) if not _without_ours([group])), len(groups))
        table[name] = [*_without_ours(groups[:place]), _group(hook, client), *_without_ours(groups[place:])]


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
        if document == {"version": 1}:
            document.clear()
