"""Tools by which an agent says when a lesson applies, and whether it came at the right moment."""

from daemon.mcp.link import Reply, relay, send, served
from daemon.mcp.tool import writing
from echokeep.api.deliveries import Feedback, GiveFeedback
from echokeep.api.triggers import ChangeTriggers, GuardMode, RequestGuard


def memory_feedback(id: str, mark: Feedback) -> Reply:
    """Say whether an entry that reached you unasked fitted the moment. `wrong` quiets what brought it."""
    return relay(GiveFeedback(project=served.project, id=id, feedback=mark))


def memory_when(id: str, add: list[str] | None = None, guard: GuardMode | None = None, reason: str = "") -> Reply:
    """Add triggers to an entry, as in memory_save's `when`. `guard` asks a person to have such calls denied."""
    reply = send(ChangeTriggers(project=served.project, id=id, add=tuple(add or ())))
    if guard:
        send(RequestGuard(project=served.project, id=id, mode=guard, reason=reason))
    stated = [each.trigger for each in reply.triggers if each.origin != "derived"]
    return {"id": reply.id, "triggers": stated, "guard_requested": bool(guard)}


TOOLS = writing("core", memory_feedback, memory_when)
