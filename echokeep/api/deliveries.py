"""The record of what agents were told, feedback on it, and trying a moment out."""

from dataclasses import dataclass
from typing import Literal

from echokeep.api.fields import Count
from echokeep.api.messages import Request

Feedback = Literal["helpful", "wrong"]


@dataclass
class DeliveryCounts:
    """Lessons in the record, which keeps a limited time."""

    delivered: int
    stops: int
    helpful: int
    wrong: int
    unheeded: int


@dataclass
class Delivered:
    """One lesson of a delivery."""

    id: str
    title: str
    trigger: str  # empty in an opening
    stated: bool
    why: str
    feedback: Feedback | None
    feedback_by: str | None
    unheeded: bool  # a command that it forbids ran afterwards
    content: str  # the start of its text as it is now


@dataclass
class Delivery:
    id: int
    at: str
    session: str
    subagent: str
    client: str
    event: str
    moment: str  # the command or the files, redacted and cut short
    stopped: bool  # a guard denied the call
    entries: list[str]
    why: str
    lessons: list[Delivered]


@dataclass
class Deliveries:
    deliveries: list[Delivery]  # oldest first
    more: bool  # there are older ones


class ListDeliveries(Request[Deliveries], operation="deliveries.list"):
    project: str
    session: str | None = None
    entry: str | None = None
    before: int | None = None  # a delivery's id, for paging
    limit: Count = 100


@dataclass
class Session:
    session: str
    client: str
    first: str
    last: str
    deliveries: int
    stops: int


@dataclass
class Sessions:
    sessions: list[Session]  # the latest first
    total: int


class ListSessions(Request[Sessions], operation="deliveries.sessions"):
    project: str
    limit: Count = 50
    offset: int = 0


@dataclass
class Marked:
    id: str
    delivery: int
    feedback: Feedback
    quieted: str | None  # the derived trigger that no longer fires


class GiveFeedback(Request[Marked], operation="deliveries.feedback"):
    """On the entry's latest delivery, unless a delivery or a session is named."""

    project: str
    id: str
    feedback: Feedback
    delivery: int | None = None
    session: str | None = None
    by_person: bool = False


@dataclass
class Reason:
    id: str
    title: str
    source: str
    quote: str
    trigger: str
    stated: bool
    chance: float
    why: str


@dataclass
class Explained:
    stops: list[Reason]  # the guards that would deny it
    fires: list[Reason]
    misses: list[Reason]
    text: str  # what a new session would be told


class TryMoment(Request[Explained], operation="deliveries.why"):
    """A prompt, a command (which with `error` has failed), or an edit of `path` that writes `text`."""

    project: str
    prompt: str = ""
    command: str = ""
    error: str = ""
    path: str = ""  # absolute, or relative to `project`
    text: str = ""
    read: bool = False  # the path is read rather than edited
