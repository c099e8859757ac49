"""The history of agents' sessions."""

from dataclasses import dataclass
from typing import Annotated, Literal

from echokeep.api.fields import ANY_CASE, Count, Since, Until, between
from echokeep.api.messages import Request

Client = Literal["claude", "codex", "gemini", "opencode"]
Speaker = Literal["person", "agent", "subagent"]
EventKind = Literal["message", "command", "edit", "read", "tool"]
# `refused`: the client, a hook or the person did not let the call run.
Outcome = Literal["passed", "failed", "refused"]


@dataclass
class HistoryStatus:
    project: str
    on: bool
    sessions: int
    events: int
    first: str | None
    last: str | None
    keep_days: int
    unread_bytes: int  # of the transcripts in the queue, whichever project they belong to


class GetHistoryStatus(Request[HistoryStatus], operation="history.status"):
    project: str


class TurnHistoryOn(Request[HistoryStatus], operation="history.on"):
    project: str
    wait: bool = True  # until past sessions are read


class TurnHistoryOff(Request[HistoryStatus], operation="history.off"):
    project: str
    erase: bool = False


@dataclass
class Match:
    session: str
    client: Client
    at: str
    speaker: Speaker
    snippet: str
    kind: EventKind
    outcome: Outcome | None
    branch: str | None
    event: int  # for `around`
    resume: str


@dataclass
class Matches:
    results: list[Match]
    notices: list[str]


class SearchHistory(Request[Matches], operation="history.search"):
    project: str
    query: str = ""  # with none, the latest events that pass the filters
    since: Since | None = None
    until: Until | None = None
    file: str | None = None
    branch: str | None = None
    client: Annotated[Client, ANY_CASE] | None = None
    limit: Count = 10


@dataclass
class PastSession:
    session: str
    client: Client
    started_at: str
    ended_at: str
    branch: str | None  # the last that it was on
    request: str  # the start of the person's first message
    resume: str


@dataclass
class PastSessions:
    sessions: list[PastSession]


class ListPastSessions(Request[PastSessions], operation="history.list"):
    project: str
    limit: Count = 20
    offset: Annotated[int, between(0, 10**9)] = 0


@dataclass
class Event:
    id: int
    at: str
    speaker: Speaker
    kind: EventKind
    text: str  # the words, the command or the path
    outcome: Outcome | None
    error: str


@dataclass
class ShownSession(PastSession):
    files: list[str]  # that it edited
    total: int
    offset: int
    events: list[Event]


class ShowPastSession(Request[ShownSession], operation="history.show"):
    project: str
    session: str  # its id, or the first characters
    limit: Count = 200
    offset: Annotated[int, between(0, 10**9)] = 0
    around: Count | None = None  # an event to have in the middle, instead of `offset`
