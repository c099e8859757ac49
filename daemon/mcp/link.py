"""How a tool reaches its operation."""

from contextvars import ContextVar
from typing import Any, TypeVar

from mcp.server.mcpserver.exceptions import ToolError

from daemon import client
from echokeep.api.messages import Request, as_json
from echokeep.base.errors import explain

Answer = TypeVar("Answer")
Reply = dict[str, Any]
caller: ContextVar[tuple[str, str | None]] = ContextVar("caller")


class _Served:
    """Whom the tool that is running serves. One process serves the clients of many projects."""

    @property
    def project(self) -> str:
        return caller.get()[0]

    @property
    def agent(self) -> str | None:
        """The client's `ECHOKEEP_AGENT`."""
        return caller.get()[1]


served = _Served()


def send(request: Request[Answer]) -> Answer:
    """A failure reaches the agent with its fix."""
    try:
        return client.send(request)
    except Exception as error:
        problem = explain(error)
        # An agent's shell is often sandboxed, and cannot reach the daemon from there.
        fix = problem.fix.replace("`echokeep search`", "memory_search")
        whose = " That command is for the user to run." if "`echokeep " in fix else ""
        raise ToolError(f"{problem} [{problem.code}] {fix}{whose}") from error


def relay(request: Request[Any]) -> Reply:
    """The reply as it is, for a tool that adds nothing to its operation."""
    reply: Reply = as_json(send(request))
    return reply
