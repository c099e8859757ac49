"""The answer to an event, whichever client sent it."""

import os
import signal

from daemon.hooks.exchange import ask
from echokeep.api.hooks import HookEvent, HookReply
from echokeep.base.errors import EchokeepError

_PATIENCE_SECONDS = 1.0


def _write_gate(event: HookEvent) -> HookReply:
    # Only an agent with a name or a task can be gated, so no other waits for the gate's imports.
    named = event.agents or os.environ.get("ECHOKEEP_TASK") or "/subagents/" in event.transcript
    if not (event.event == "pre-tool-use" and event.edits and named):
        return HookReply()
    from daemon.hooks.write_gate import may_write

    return may_write(event)


class _Late(Exception):
    pass


def _give_up(*_: object) -> None:
    raise _Late


def _before_tool(event: HookEvent) -> HookReply:
    """A daemon that is down, slow or failing must not let a guarded call through."""
    event.attempt = os.urandom(8).hex()
    at_deadline = signal.signal(signal.SIGALRM, _give_up)
    deadline, _ = signal.setitimer(signal.ITIMER_REAL, _PATIENCE_SECONDS)
    try:
        reply, daemon_runs = ask(event), False
    except (_Late, EchokeepError, OSError):
        reply, daemon_runs = None, True
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, at_deadline)
    if not reply:
        from daemon.hooks.guards import without_daemon

        reply = without_daemon(event, daemon_runs=daemon_runs)
    # Whatever follows has the hook's time in full.
    signal.setitimer(signal.ITIMER_REAL, deadline)
    return reply


def reply_for(event: HookEvent) -> HookReply:
    if event.event != "pre-tool-use":
        return ask(event) or HookReply()
    if not (event.command or event.edits):
        return HookReply()
    reply = _before_tool(event)
    gate = HookReply() if reply.denial else _write_gate(event)
    if gate.denial:
        # The lessons count as told, so they go with the denial.
        return HookReply(denial="\n".join(filter(None, (gate.denial, reply.context))))
    return HookReply(context="\n".join(filter(None, (gate.context, reply.context))), denial=reply.denial)
