"""What a search is asked, and what it finds."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from echokeep.api.entries import Entry
from echokeep.api.search import Score
from echokeep.memory.context import Context
from echokeep.search.ranking import Floor
from echokeep.store.views import Filter


@dataclass(frozen=True)
class Query:
    text: str
    filter: Filter
    limit: int = 10
    offset: int = 0
    archived: bool = False
    floor: Floor | None = None  # None for the one in the `search` settings
    context_files: Sequence[str] = ()
    exclude: Collection[str] = ()  # content hashes
    pool: int = 100  # how many of the best by keywords, and of the best by meaning, are ranked
    model_wait: float = 5  # seconds to wait for a model that is on disk but not loaded
    rerank: bool = False  # it takes a few hundred milliseconds, so only for those who asked and wait


@dataclass
class Hit:
    pk: int
    hash: str
    entry: Entry
    score: Score
    snippet: str


@dataclass
class Found:
    hits: list[Hit] = field(default_factory=list)
    total: int = 0  # of the relevant entries that were ranked; more may lie beyond
    archived_matches: int = 0
    keywords_only: str | None = None  # why the model had no part
    reranked: bool = False
    not_reranked: str | None = None  # why reranking was left out or cut short, though it is switched on


def floor_of(ctx: Context, query: Query) -> Floor:
    given = ctx.settings.search
    return query.floor or Floor(given.min_coverage, given.min_similarity, given.min_combined, given.min_follower)
