"""Saving an entry, the learnings in a text, or a session's summary."""

from dataclasses import dataclass, field
from typing import Literal

from echokeep.api.entries import Entry, Origin
from echokeep.api.fields import AnyCaseTier
from echokeep.api.messages import Request
from echokeep.api.search import Result

SaveScope = Literal["project", "global"]


@dataclass(frozen=True)
class Noticed:
    """Another entry that a saved one repeats or reverses."""

    kind: str  # of the suggestion
    id: str
    title: str
    reason: str
    suggestion: str
    text: str  # its start, since the rules of one section share a title


@dataclass
class Alteration:
    """One way in which what was saved differs from what was given."""

    field: str
    line: int  # of the field as it was given
    kind: Literal["secret", "private", "escaped", "shortened"]
    what: str


@dataclass
class Saved:
    status: Literal["saved", "duplicate", "rejected", "deprecated", "forgotten"]
    id: str | None = None
    entry: Entry | None = None
    reason: str | None = None
    superseded: list[str] = field(default_factory=list)
    nearest: list[Result] = field(default_factory=list)
    noticed: list[Noticed] = field(default_factory=list)
    changes: list[Alteration] = field(default_factory=list)
    until: str | None = None  # the last day on which it is injected


class Save(Request[Saved], operation="save"):
    project: str
    content: str
    title: str | None = None
    role: str = "saved"
    tier: AnyCaseTier = "inscribed"
    category: str = "general"
    tags: tuple[str, ...] = ()
    confidence: float | str = "observed"
    until: str | None = None
    topic_key: str | None = None
    supersedes: str | None = None
    when: tuple[str, ...] = ()  # triggers
    origin: Origin = "agent"
    scope: SaveScope = "project"
    personal: bool = False


@dataclass
class Captured:
    extracted: int
    saved: int
    entries: list[Saved]


class Capture(Request[Captured], operation="capture"):
    project: str
    content: str


class SaveSummary(Request[Saved], operation="session.summary"):
    project: str
    summary: str
    session: str = ""
    title: str | None = None
