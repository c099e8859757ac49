"""How a tool reaches its operation."""

from types import SimpleNamespace
from typing import Any

from mcp.server.mcpserver.exceptions import ToolError

from daemon import client
from echokeep.errors import explain

Reply = dict[str, Any]
# One server serves one project; `serve` sets it.
served = SimpleNamespace(project=".")


def call(operation: str, /, **arguments: object) -> Reply:
    """Call an operation on the served project. A failure reaches the agent with its fix."""
    try:
        return client.call(operation, {"project": served.project, **arguments})
    except Exception as error:
        problem = explain(error)
        raise ToolError(f"{problem} [{problem.code}] {problem.fix}") from error
