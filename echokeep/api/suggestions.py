"""What jobs suggest, and a person's decisions about it."""

from dataclasses import dataclass
from typing import Any, Literal

from echokeep.api.entries import Entry
from echokeep.api.messages import Request
from echokeep.api.verdicts import ConfirmedBy

SuggestionState = Literal["open", "accepted", "dismissed"]


@dataclass
class Suggestion:
    id: str
    kind: str
    entries: list[str]  # ids; the one that accepting keeps comes first
    reason: str
    accepting: str  # what accepting does, in a few words
    texts: list[Entry]  # the same entries, whole
    details: dict[str, Any]
    advice: str | None  # what an agent thinks of it
    state: SuggestionState
    made_at: str
    decided_by: str | None
    decided_at: str | None


@dataclass
class Suggestions:
    suggestions: list[Suggestion]  # open: the most useful first; decided: the latest first
    total: int
    uncompared: int = 0  # entries that the daemon has yet to look at


class ListSuggestions(Request[Suggestions], operation="suggestions.list"):
    project: str
    state: SuggestionState = "open"
    limit: int | None = None
    offset: int = 0


class ShowSuggestion(Request[Suggestion], operation="suggestions.show"):
    project: str
    id: str


@dataclass(frozen=True)
class LineToEdit:
    """Where a retired text still stands in a file that echokeep does not write."""

    id: str
    path: str
    line: int


@dataclass
class Decided:
    suggestion: Suggestion
    done: str  # in a line
    lines_to_edit: list[LineToEdit]


class AcceptSuggestion(Request[Decided], operation="suggestions.accept"):
    project: str
    id: str
    confirmed_by: ConfirmedBy
    keep: str | None = None  # the id of the entry to keep, if not the first
    text: str | None = None  # for a kind that saves a lesson: the person's own wording


class DismissSuggestion(Request[Decided], operation="suggestions.dismiss"):
    project: str
    id: str
    confirmed_by: ConfirmedBy


class UndoSuggestion(Request[Decided], operation="suggestions.undo"):
    project: str
    id: str
    confirmed_by: ConfirmedBy
