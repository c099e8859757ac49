"""A hook's text that waits for an event at which its client shows text. Hooks import this module."""

from echokeep.api.hooks import HookReply
from echokeep.api.messages import Request


class HoldText(Request[HookReply], operation="hook.hold"):
    session: str
    text: str


class TakeHeldText(Request[HookReply], operation="hook.take_held"):
    session: str
