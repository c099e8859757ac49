"""Finding and reading entries."""

from dataclasses import dataclass, field
from typing import Annotated, Literal

from echokeep.api.deliveries import DeliveryCounts
from echokeep.api.entries import Entries, Entry, Event, Link, Scope
from echokeep.api.fields import AnyCaseLayer, AnyCaseTier, Count, Since, Until, between
from echokeep.api.messages import Request
from echokeep.api.triggers import Guard


@dataclass(slots=True)
class Score:
    keyword: float  # BM25, as a share of the best
    coverage: float  # the share of the query's words that it holds, weighted by rarity
    similarity: float | None  # the cosine, if the entry is embedded
    contrast: float | None  # the cosine, with what all the candidates share taken out
    relevance: float
    factors: dict[str, float]
    total: float
    rerank: float | None = None  # the reranking model's score, if it read the entry
    neighbours: float | None = None  # what relevance gained from the entries beside it, in a reranked search


@dataclass(kw_only=True)
class Result(Entry):
    score: float
    snippet: str
    explain: Score | None


@dataclass
class Results:
    results: list[Result]
    total: int
    archived_matches: int
    pending: int
    mode: Literal["hybrid", "keyword"]
    notices: list[str]
    reranked: bool = False


class Search(Request[Results], operation="search"):
    project: str
    query: str
    scope: Literal[Scope, "everywhere"] = "project"
    limit: Count = 10
    offset: Annotated[int, between(0, 10**9)] = 0
    archived: bool = False
    since: Since | None = None
    until: Until | None = None
    tier: AnyCaseTier | None = None
    kind: str | None = None
    role: str | None = None
    category: str | None = None
    domain: str | None = None
    context_files: tuple[str, ...] = ()
    record: bool = True
    explain: bool = False
    unfinished: bool = False  # the last word may be half typed
    rerank: bool = True


class ListEntries(Request[Entries], operation="list"):
    project: str
    scope: Scope = "project"
    layer: AnyCaseLayer | None = None
    tier: AnyCaseTier | None = None
    role: str | None = None


@dataclass(kw_only=True)
class Shown(Entry):
    links: list[Link]
    history: list[Event]
    deliveries: DeliveryCounts
    triggers: list[str]  # the stated ones
    guard: Guard | None


class Show(Request[Shown], operation="show"):
    project: str
    id: str
    scope: Scope = "all"
    record: bool = True


@dataclass
class Recalled:
    text: str = ""
    entries: list[Entry] = field(default_factory=list)
    tokens: int = 0


class Recall(Request[Recalled], operation="context"):
    project: str
    query: str = ""
    max_tokens: Annotated[int, between(1, 200_000)] | None = None
    scope: Scope = "all"
    context_files: tuple[str, ...] = ()
    session: str | None = None
