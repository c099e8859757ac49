"""Which groups of tools a client is offered."""

from collections.abc import Callable, Iterable
from typing import get_args

from echokeep.api.clients import OpenTools, ToolGroup
from echokeep.base.errors import EchokeepError, usage_error
from echokeep.base.home import Home

GROUPS: tuple[str, ...] = get_args(ToolGroup)


def is_whole_set(groups: Iterable[str]) -> bool:
    """That has the full schemas, against which a program may check its arguments. A smaller set has shorter ones."""
    return "extra" in groups


def named(tools: str) -> set[str]:
    """The words of a `--tools` value."""
    words = {word.strip().lower() for word in tools.split(",")}
    if unknown := sorted(words - {"all", "auto", *GROUPS}):
        raise usage_error(
            f"`{unknown[0]}` is no group of tools", fix=f"Give all, auto or some of {', '.join(GROUPS)}, with commas."
        )
    return words


def chosen(tools: str, in_use: Callable[[], Iterable[str]], *, planning_tools: bool) -> list[str]:
    words = named(tools)
    wanted = {*GROUPS} if "all" in words else {"core", *words, *(in_use() if "auto" in words else ())}
    return [group for group in GROUPS if group in wanted and (planning_tools or group != "plans")]


def without_daemon(home: Home, request: OpenTools) -> list[str]:
    from daemon.client import send
    from echokeep.services.settings import load_settings

    def in_use() -> list[str]:
        try:
            return send(request).groups
        except EchokeepError:  # each tool will say what is wrong, which a server that does not start cannot
            return []

    return chosen(request.tools, in_use, planning_tools=load_settings(home.config).mcp.planning_tools)
