"""Between an agent's client and the daemon: which MCP tools it gets, and where they are served."""

from typing import Literal

from echokeep.api.messages import Message, Request

CLIENTS = ("claude", "codex", "gemini", "opencode", "cursor")
# `core` is in every request of some clients, so it holds at most ten tools. `extra` is never chosen by `auto`.
ToolGroup = Literal["core", "extra", "rune", "flame", "levelsets", "plans", "code", "history"]


class Offer(Message):
    groups: list[str]
    socket: str | None = None  # where a running daemon has the tools served


class OpenTools(Request[Offer], operation="mcp.open"):
    project: str
    tools: str  # the value of `mcp --tools`
    client: str | None = None
