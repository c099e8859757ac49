"""The answer to an event, whichever client sent it."""

import os

from daemon.hooks.exchange import ask
from echokeep.api.hooks import HookEvent, HookReply


def _write_gate(event: HookEvent) -> HookReply:
    # Only an agent with a name or a task can be gated, so no other waits for the gate's imports.
    named = event.agents or os.environ.get("ECHOKEEP_TASK") or "/subagents/" in event.transcript
    if not (event.event == "pre-tool-use" and event.edits and named):
        return HookReply()
    from daemon.hooks.write_gate import may_write

    return may_write(event)


def reply_for(event: HookEvent) -> HookReply:
    gate = _write_gate(event)
    if gate.denial:
        return gate
    reply = ask(event) or HookReply()
    return HookReply(context="\n".join(filter(None, (gate.context, reply.context))), denial=reply.denial)
