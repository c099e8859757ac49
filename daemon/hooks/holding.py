"""Some clients drop what a hook says at some events. That text waits in the daemon for the next event that works."""

from daemon.hooks.answering import reply_for
from daemon.hooks.exchange import ask
from echokeep.api.held_text import HoldText, TakeHeldText
from echokeep.api.hooks import HookEvent, HookReply


def reply_later(event: HookEvent) -> str:
    """Only a denial is for now."""
    reply = reply_for(event)
    if reply.context and not reply.denial:
        ask(HoldText(session=event.session, text=reply.context))
    return reply.denial


def reply_with_held(event: HookEvent) -> str:
    now = reply_for(event).context
    held = ask(TakeHeldText(session=event.session)) or HookReply()
    return "\n".join(filter(None, (held.context, now)))
