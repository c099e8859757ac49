"""What the hooks ask. Every hook imports this module, so its replies are `Message`s rather than dataclasses."""

from echokeep.api.messages import Message, Request


class Injection(Message):
    text: str  # for the agent's context; empty if there is nothing to say


class SessionStarted(Request[Injection], operation="hook.session_start"):
    project: str
    session: str
    agents: tuple[str, ...] = ()
    afresh: bool = False  # the agent no longer has what it was shown


class PromptSubmitted(Request[Injection], operation="hook.prompt"):
    project: str
    session: str
    prompt: str
    agents: tuple[str, ...] = ()


class FileEdited(Request[Injection], operation="hook.edited"):
    project: str
    session: str
    file: str


class SessionEnded(Request[Injection], operation="hook.session_end"):
    project: str
    session: str


class Ruling(Message):
    refused: bool
    text: str


class MayWrite(Request[Ruling], operation="hook.flame_write"):
    project: str
    team: str
    tasks: list[str]  # the agent's open ones, none of which has passed the gate yet


class MayComplete(Request[Ruling], operation="hook.flame_completion"):
    project: str
    team: str
    task: str
    agent: str | None = None
    lead: bool = False
    description: str = ""


class MayCompleteEmpty(Request[Ruling], operation="hook.flame_empty_completion"):
    project: str
