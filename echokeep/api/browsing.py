"""Long lists, a page at a time: entries, and the questions that wait for a person."""

from dataclasses import dataclass
from typing import Annotated

from echokeep.api.entries import Entry, Scope
from echokeep.api.fields import AnyCaseTier, Count, Since, between
from echokeep.api.messages import Request
from echokeep.api.status import Findings
from echokeep.api.suggestions import Suggestion

Offset = Annotated[int, between(0, 10**9)]


@dataclass
class EntryPage:
    entries: list[Entry]  # the newest first
    total: int


class Browse(Request[EntryPage], operation="browse"):
    project: str
    scope: Scope = "all"
    kind: str | None = None
    tier: AnyCaseTier | None = None
    since: Since | None = None
    archived: bool = False  # archival entries too
    retired: bool = False  # those that are no longer active, instead
    limit: Count = 25
    offset: Offset = 0


@dataclass
class Question:
    key: str  # the same for as long as it waits
    kind: str  # a suggestion's, or `request`, `conflict` or `stale`
    reason: str
    entries: list[Entry]
    suggestion: Suggestion | None = None


@dataclass
class Questions:
    questions: list[Question]  # the most useful first
    offset: int
    total: int
    complete: bool  # false while many entries have yet to be compared


class ListQuestions(Request[Questions], operation="questions"):
    project: str
    around: str | None = None  # a key to have in the middle, if it still waits
    limit: Count = 11


class ListFindings(Request[Findings], operation="findings"):
    """What the last examination found."""
