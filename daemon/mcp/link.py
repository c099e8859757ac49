"""How a tool reaches its operation."""

from types import SimpleNamespace
from typing import Any, TypeVar

from mcp.server.mcpserver.exceptions import ToolError

from daemon import client
from echokeep.api.messages import Request, as_json
from echokeep.base.errors import explain

Answer = TypeVar("Answer")
Reply = dict[str, Any]
# One server serves one project; `serve` sets it.
served = SimpleNamespace(project=".")


def send(request: Request[Answer]) -> Answer:
    """A failure reaches the agent with its fix."""
    try:
        return client.send(request)
    except Exception as error:
        problem = explain(error)
        raise ToolError(f"{problem} [{problem.code}] {problem.fix}") from error


def relay(request: Request[Any]) -> Reply:
    """The reply as it is, for a tool that adds nothing to its operation."""
    reply: Reply = as_json(send(request))
    return reply
