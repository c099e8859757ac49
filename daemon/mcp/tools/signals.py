"""Signals between conversations."""

from typing import cast

from daemon.mcp.link import Reply, relay, served
from daemon.mcp.tool import reading, writing
from echokeep.api.signals import AcknowledgeSignal, ListSignals, Priority, SendSignal, SignalType


def _named(name: str | None) -> str | None:
    return name or served.agent


def signal_send(
    type: str, subject: str, to: str = "all", sender: str | None = None, body: str = "", priority: str = "normal"
) -> Reply:
    """Send a signal to other conversations on this project.

    `type` is ESCALATE (needs a higher tier), BLOCK (needs input), COLLISION (same files) or DISCOVERY. `to` is
    conversation names with commas, a tier such as "tier 1", or "all". `sender` is your conversation's name.
    `priority` is low, normal, high or urgent.
    """
    return relay(
        SendSignal(
            project=served.project,
            type=cast(SignalType, type),
            subject=subject,
            to=to,
            sender=_named(sender),
            body=body,
            priority=cast(Priority, priority),
        )
    )


def signal_list(to: str | None = None, include_closed: bool = False) -> Reply:
    """List the open signals, urgent ones first. With `to`, only those that reach that conversation."""
    return relay(ListSignals(project=served.project, to=to, closed=include_closed))


def signal_ack(id: str, by: str | None = None) -> Reply:
    """Acknowledge a signal that you have dealt with, which closes it for everyone. `by` is your conversation's name."""
    return relay(AcknowledgeSignal(project=served.project, id=id, by=_named(by)))


TOOLS = (*writing("levelsets", signal_send, signal_ack), *reading("levelsets", signal_list))
