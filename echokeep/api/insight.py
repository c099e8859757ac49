"""Looking around an entry: its neighbours, its time, and why it stands and ranks as it does."""

from dataclasses import dataclass

from echokeep.api.entries import Entries, Entry, Event, Layer, Link, Rule, Scope
from echokeep.api.fields import Count, Since, Until
from echokeep.api.messages import Request
from echokeep.api.search import Result, Score


@dataclass
class Related:
    id: str
    links: list[Link]
    nearest: list[Result]


class FindRelated(Request[Related], operation="related"):
    project: str
    id: str
    limit: Count = 5


class ListByDate(Request[Entries], operation="timeline"):
    project: str
    id: str | None = None
    since: Since | None = None
    until: Until | None = None
    limit: Count = 20
    scope: Scope = "project"


@dataclass
class Explanation:
    entry: Entry
    due_layer: Layer
    rule: Rule
    idle_days: int
    history: list[Event]
    rank: int | None = None
    score: Score | None = None
    verdict: str | None = None  # on the query, in words


class Explain(Request[Explanation], operation="debug"):
    project: str
    id: str
    query: str | None = None
