"""What the hooks ask. Every hook imports this module, so its replies are `Message`s rather than dataclasses."""

from echokeep.api.messages import Message, Request


class HookReply(Message):
    """With a `denial` the tool call must not run. Nothing here ever allows one."""

    context: str = ""  # for the agent to read
    denial: str = ""  # the reason


class HookEvent(Request[HookReply], operation="hook.event"):
    """Something that happened in an agent's session, in words that no client has a claim on."""

    # session-start, subagent-start, user-prompt-submit, pre-tool-use, post-tool-use, post-tool-use-failure,
    # pre-compact or session-end
    event: str
    project: str  # the agent's working directory
    client: str = "claude"  # or codex, gemini, cursor, opencode
    session: str = ""
    subagent: str = ""  # its id, if one is acting
    agents: tuple[str, ...] = ()  # the names that the acting agent goes by
    afresh: bool = False  # at a start: the agent no longer has what it was shown
    prompt: str = ""
    command: str = ""  # for a shell
    edits: tuple[tuple[str, str], ...] = ()  # each file's absolute path, and the text that goes into it
    reads: tuple[str, ...] = ()  # absolute paths
    error: str = ""
    transcript: str = ""  # its path
    attempt: str = ""  # names this one run of a hook, which may ask about a guard twice

    @property
    def context_id(self) -> str:
        """A subagent has a context of its own, and so is told things of its own."""
        return f"{self.session}/{self.subagent}" if self.subagent else self.session


class CheckGuards(Request[HookReply], operation="hook.guards"):
    """The guards alone, for a hook that found no daemon."""

    project: str
    event: dict[str, object]  # a `HookEvent`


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
