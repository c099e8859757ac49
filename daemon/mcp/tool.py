"""How a tool is declared: its group, and what it may change. Clients decide by that whether to ask the user."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from echokeep.api.clients import ToolGroup


class Tool(NamedTuple):
    function: Callable[..., object]
    group: ToolGroup
    effect: Literal["reads", "writes", "destroys"]


def reading(group: ToolGroup, *functions: Callable[..., object]) -> list[Tool]:
    """Tools that change nothing but echokeep's counts of what was used."""
    return [Tool(function, group, "reads") for function in functions]


def writing(group: ToolGroup, *functions: Callable[..., object]) -> list[Tool]:
    """Tools that add or amend something, and lose no memory."""
    return [Tool(function, group, "writes") for function in functions]
