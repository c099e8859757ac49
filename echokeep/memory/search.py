"""Search: keywords and, when there is a model, meaning. It reads only; `record` counts the use."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, islice

import structlog

from echokeep.context import Context
from echokeep.embeddings.client import Closeness, ModelUnavailable
from echokeep.errors import EchokeepError
from echokeep.memory import ranking
from echokeep.memory.embedding import vectors_fit_model
from echokeep.memory.model import Entry
from echokeep.memory.ranking import Floor, Score
from echokeep.memory.snippets import Snippets
from echokeep.memory.sweeps import record_access
from echokeep.memory.terms import terms
from echokeep.store import ageing, citations, matches, projects, views
from echokeep.store.db import Db, each
from echokeep.store.views import Filter

log = structlog.get_logger()

# BM25 is computed for every match, so common words are left out of it once rarer ones match this many.
_MATCH_BUDGET = 8000
_POOL = 100
# Each side answers this many times deeper than the pool: filters thin out the model's answer, and what
# the model finds needs its BM25 too.
_DEPTH = 5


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
    model_wait: float = 5  # seconds to wait for a model that is on disk but not loaded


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


class _Words:
    """A query's terms, with how rare each is."""

    def __init__(self, db: Db, text: str) -> None:
        self._db = db
        self.all = terms(text)
        counts = {term: matches.frequency(db, term) for term in self.all}
        total = matches.indexed_total(db)
        # A word that no entry holds weighs as much as the rarest that one could.
        self.rarity = {term: ranking.rarity(max(count, 1), total) for term, count in counts.items()}
        self.present = sorted(filter(counts.__getitem__, counts), key=counts.__getitem__)
        within = sum(matched <= _MATCH_BUDGET for matched in accumulate(counts[term] for term in self.present))
        self.ranked = self.present[: max(within, 1)]
        self.whole = sum(self.rarity.values()) or 1

    def weight_held(self, pks: Collection[int]) -> dict[int, float]:
        """The summed rarity of the terms that each entry holds."""
        held, wanted = dict.fromkeys(pks, 0.0), each(pks)
        for term in self.present if pks else ():
            rarity = self.rarity[term]
            for pk in matches.holding(self._db, term, wanted):
                held[pk] += rarity
        return held


def search(ctx: Context, query: Query) -> Found:
    if len(query.text.encode(errors="replace")) > (limit := ctx.settings.limits.query_bytes):
        raise EchokeepError(
            "QUERY_TOO_LONG",
            f"a query holds at most {limit:,} bytes",
            fix="Shorten it, or raise `limits.query_bytes` in config.toml.",
        )
    wanted = query.offset + query.limit
    with ctx.store.read() as db:
        words = _Words(db, query.text)
        pool = max(_POOL, 2 * wanted)
        while True:
            found, ranked, exhausted = _rank(ctx, db, query, words, pool)
            found.hits = _fold(db, ranked, wanted)
            if len(found.hits) >= wanted or (exhausted and words.ranked == words.present):
                break
            if exhausted:
                words.ranked = words.present
            else:
                pool *= 4
    found.total = max(found.total, wanted) if len(found.hits) >= wanted else len(found.hits)
    found.hits = found.hits[query.offset :]
    snippets = Snippets(words.all)
    for hit in found.hits:
        hit.snippet = snippets.of(hit.entry.content or hit.entry.title)
    log.debug("search.ranked", scores={hit.entry.id: round(hit.score.total, 4) for hit in found.hits})
    return found


def _similar(ctx: Context, db: Db, query: Query, floor: Floor, most: int, also: list[int]) -> dict[int, Closeness]:
    if not ctx.settings.embeddings.enabled:
        raise ModelUnavailable("embeddings are switched off")
    if not ctx.embedder.is_downloaded:
        raise ModelUnavailable("the model has not been downloaded; `echokeep run` fetches it")
    if not vectors_fit_model(ctx, db):
        raise ModelUnavailable("nothing is embedded with this model yet")
    text = query.text.encode(errors="replace").decode()
    project_ids = query.filter.project_ids
    return ctx.embedder.similar(text, project_ids, floor=floor.similarity, most=most, also=also, wait=query.model_wait)


def _rank(
    ctx: Context, db: Db, query: Query, words: _Words, pool: int
) -> tuple[Found, list[tuple[matches.Candidate, Score]], bool]:
    """The relevant entries among the best `pool` of each side, best first, and whether a larger pool is pointless."""
    settings, found, depth = ctx.settings.search, Found(), pool * _DEPTH
    floor = query.floor or Floor(
        settings.min_coverage, settings.min_similarity, settings.min_combined, settings.min_follower
    )
    bm25, archival = matches.best(db, words.ranked, query.filter, archived=query.archived, limit=depth)
    by_words = list(islice(bm25, pool))
    close: dict[int, Closeness] = {}
    try:
        # Archival matches are only counted; past `depth` of them, their words alone decide.
        close = _similar(ctx, db, query, floor, depth, [*by_words, *archival[:depth]]) if words.all else {}
    except ModelUnavailable as reason:
        found.keywords_only = str(reason)
    candidates = matches.candidates(db, {*by_words, *close}, query.filter)
    cosines = {pk: near.cosine for pk, near in close.items() if pk in candidates and candidates[pk].embedded}
    by_meaning = islice((pk for pk in cosines if query.archived or not candidates[pk].archival), pool)
    chosen = [pk for pk in dict.fromkeys([*by_words, *by_meaning]) if candidates[pk].hash not in query.exclude]
    left_out = set() if query.archived else {*archival, *(pk for pk in cosines if candidates[pk].archival)}

    held = words.weight_held({*chosen, *left_out})
    coverage = {pk: weight / words.whole for pk, weight in held.items()}
    if any(floor.admits(coverage[pk], cosines.get(pk)) for pk in chosen):
        floor = floor.lowered()
    found.archived_matches = sum(floor.admits(coverage[pk], cosines.get(pk)) for pk in left_out)
    relevant = [pk for pk in chosen if floor.admits(coverage[pk], cosines.get(pk))]

    # FTS5 gives a word no weight once half the entries hold it, which in a small store is most words.
    # So the words that an entry holds count too, and stand in for the BM25 of those left out of it.
    strength = {pk: bm25.get(pk, 0) + held[pk] for pk in relevant}
    strongest = max(strength.values(), default=0) or 1
    in_context = _in_context(db, query, relevant)
    ranked = [
        (
            candidates[pk],
            ranking.score(
                candidates[pk],
                settings,
                keyword=strength[pk] / strongest,
                coverage=coverage[pk],
                closeness=close[pk] if pk in cosines else None,
                hybrid=not found.keywords_only,
                in_context=pk in in_context,
            ),
        )
        for pk in relevant
    ]
    ranked.sort(key=lambda pair: (-pair[1].total, -pair[0].pk))
    found.total = len({candidate.hash for candidate, _ in ranked})
    # Once the weakest keyword matches fall under the floor, those beyond them would too.
    weakest = by_words[-_POOL // 4 :]
    promising = any(pk not in coverage or floor.admits(coverage[pk], cosines.get(pk)) for pk in weakest)
    return found, ranked, len(bm25) <= pool or not promising


def _in_context(db: Db, query: Query, pks: list[int]) -> set[int]:
    """The entries that are tied to one of the files the agent is working on, or that name one."""
    if not query.context_files:
        return set()
    checkouts = [
        checkout for pk in query.filter.project_ids if (p := projects.by_id(db, pk)) for checkout in p.checkouts
    ]
    # An absolute path is cited without its checkout.
    paths = [file.removeprefix(f"{checkout}/") for file in query.context_files for checkout in checkouts]
    wanted = each(pks)
    names = (term for file in query.context_files for term in terms(file.rpartition("/")[2])[:1])
    return citations.tied_to(db, pks, paths) | {pk for term in names for pk in matches.holding(db, term, wanted)}


def _fold(db: Db, ranked: list[tuple[matches.Candidate, Score]], wanted: int) -> list[Hit]:
    """The best `wanted`, with equal texts as one."""
    hits: dict[tuple[str, str], Hit] = {}
    for start in range(0, len(ranked), wanted):
        page = ranked[start : start + wanted]
        entries = views.load(db, [candidate.pk for candidate, _ in page])
        for candidate, score in page:
            entry = entries[candidate.pk]
            # A body of a few words ("Agreed by the team") means nothing without its title.
            title = entry.title if len(entry.content.split(maxsplit=12)) < 12 else ""
            hits.setdefault((candidate.hash, title), Hit(candidate.pk, candidate.hash, entry, score, ""))
            if len(hits) == wanted:
                return list(hits.values())
    return list(hits.values())


def record(ctx: Context, query: Query, found: Found) -> None:
    """Count a deliberate search: the day, and an access for each of the first three results."""
    first = [hit.pk for hit in found.hits[: max(3 - query.offset, 0)]]

    def count(db: Db) -> None:
        ageing.note_search(db, query.filter.project_ids, ctx.today().isoformat())
        record_access(ctx, db, first, by_search=True)

    ctx.store.write_soon(count)
