"""A hook's text that waits for an event at which its client shows text."""

import threading

from daemon.app import App
from daemon.dispatch import operation
from echokeep.api.held_text import HoldText, TakeHeldText
from echokeep.api.hooks import HookReply

# A session that ends before its next event leaves its text behind.
_SESSIONS = 100


class _Held:
    def __init__(self) -> None:
        self.texts: dict[str, str] = {}
        self.lock = threading.Lock()


@operation(catch_up=False)
def hold(app: App, request: HoldText) -> HookReply:
    held = app.shared(_Held)
    with held.lock:
        held.texts[request.session] = f"{held.texts.pop(request.session, '')}\n{request.text}".lstrip("\n")
        if len(held.texts) > _SESSIONS:
            del held.texts[next(iter(held.texts))]
    return HookReply()


@operation(catch_up=False)
def take(app: App, request: TakeHeldText) -> HookReply:
    held = app.shared(_Held)
    with held.lock:
        return HookReply(context=held.texts.pop(request.session, ""))
