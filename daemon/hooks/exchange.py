"""A hook's two conversations: with the daemon, and with the agent's harness."""

import json
import os

from daemon import protocol
from echokeep.api.hooks import Injection
from echokeep.api.messages import Request, as_json, reply_to
from echokeep.base import folders

TYPE_CHECKING = False
if TYPE_CHECKING:
    from echokeep.api.messages import Reply

Payload = protocol.Message


def ask(request: "Request[Reply]") -> "Reply | None":
    """The daemon's reply, or None if no daemon runs."""
    connection = protocol.connect(folders.socket())
    if not connection:
        return None
    return reply_to(request, protocol.exchange(connection, request.operation, as_json(request)))


def session_of(payload: Payload) -> str:
    """A subagent has a context of its own, and so counts as a session of its own."""
    return "/".join(str(payload[key])[:100] for key in ("session_id", "agent_id") if payload.get(key))


def agent_names(payload: Payload) -> list[str]:
    names = (os.environ.get("ECHOKEEP_AGENT"), payload.get("teammate_name"), payload.get("agent_type"))
    return [str(name) for name in names if name]


def answer(event: str, **fields: str) -> None:
    print(json.dumps({"hookSpecificOutput": {"hookEventName": event, **fields}}))


def add_context(event: str, reply: Injection | None) -> int:
    if reply and reply.text:
        answer(event, additionalContext=reply.text)
    return 0
