"""The week in brief, and the work that the user's own agent can help with."""

from dataclasses import dataclass, field
from typing import Annotated

from echokeep.api.entries import Entry
from echokeep.api.fields import between
from echokeep.api.messages import Request
from echokeep.api.suggestions import Suggestion


@dataclass(frozen=True)
class Mention:
    id: str
    title: str
    note: str = ""  # how often, or what became of it


@dataclass
class Digest:
    since: str
    learned: list[Mention]
    delivered: list[Mention]  # the most often first
    stopped: list[Mention]
    outdated: list[Mention]
    waiting: dict[str, int]  # by kind of suggestion, then `request`, `conflict` and `stale`


class GetDigest(Request[Digest], operation="digest"):
    project: str
    days: Annotated[int, between(1, 3650)] = 7


@dataclass
class Batch:
    lessons: list[Entry]  # they state no trigger
    suggestions: list[Suggestion]  # open, and without advice
    messages: list[str]  # what people said lately, if history is on


class GetBatch(Request[Batch], operation="tend.batch"):
    project: str


@dataclass
class Tended:
    triggers: int = 0
    advice: int = 0
    proposed: int = 0
    problems: list[str] = field(default_factory=list)  # the parts of the answer that were not taken, and why


class Tend(Request[Tended], operation="tend.answer"):
    project: str
    triggers: dict[str, list[str]]  # by entry id; an empty list says that none fits
    advice: dict[str, str]  # by suggestion id
    lessons: dict[str, list[str]]  # each proposed text, with its triggers
