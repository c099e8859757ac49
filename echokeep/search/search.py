"""Search: keywords and, when there is a model, meaning. It reads only; `record` counts the use."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import islice

import structlog

from echokeep.api.entries import Entry
from echokeep.api.search import Score
from echokeep.base.errors import EchokeepError
from echokeep.features.codegraph.sql import cited
from echokeep.memory.context import Context
from echokeep.memory.sweeps import record_access
from echokeep.model.terms import terms
from echokeep.search import ranking
from echokeep.search.embedding import vectors_fit_model
from echokeep.search.embeddings.client import Embedder, ModelUnavailable, Similar
from echokeep.search.ranking import Floor
from echokeep.search.snippets import Snippets
from echokeep.search.words import Words
from echokeep.store import ageing, matches, projects, views
from echokeep.store.db import Db
from echokeep.store.views import Filter

log = structlog.get_logger()

# BM25 is computed for every match, so the first attempt keeps to this many for each place in the pool.
_MATCHES_PER_PLACE = 30
# Archival entries and filters thin out the model's answer, so it goes this many times deeper than the pool.
_DEPTH = 4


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


def search(ctx: Context, query: Query) -> Found:
    if len(query.text.encode(errors="replace")) > (limit := ctx.settings.limits.query_bytes):
        raise EchokeepError(
            "QUERY_TOO_LONG",
            f"a query holds at most {limit:,} bytes",
            fix="Shorten it, or raise `limits.query_bytes` in config.toml.",
        )
    wanted = query.offset + query.limit
    with ctx.store.read() as db:
        keywords_only = _ask_model(ctx, db, query)
        pool = max(query.pool, 2 * wanted)
        words = Words(db, query.text, query.filter, archived=query.archived, budget=pool * _MATCHES_PER_PLACE)
        while True:
            found, ranked, promising = _rank(ctx, db, query, words, _gather(ctx, db, query, words, pool, keywords_only))
            # Once the weakest keyword matches fall under the floor, those beyond them would too.
            exhausted = len(words.bm25) <= pool or not promising
            found.hits = _fold(db, ranked, wanted)
            if len(found.hits) >= wanted or (exhausted and (words.complete or len(words.bm25) > pool)):
                break
            if exhausted:
                words.widen()
            else:
                pool *= 4
    found.total = max(found.total, wanted) if len(found.hits) >= wanted else len(found.hits)
    found.hits = found.hits[query.offset :]
    snippets = Snippets(words.all)
    for hit in found.hits:
        hit.snippet = snippets.of(hit.entry.content or hit.entry.title)
    log.debug("search.ranked", scores={hit.entry.id: round(hit.score.total, 4) for hit in found.hits})
    return found


def _ask_model(ctx: Context, db: Db, query: Query) -> str | None:
    """Set the model to work while the keywords are looked up. Returns why not, if it cannot be."""
    if not ctx.settings.embeddings.enabled:
        return "embeddings are switched off"
    if not Embedder.of(ctx).is_downloaded:
        return "the model has not been downloaded; `echokeep run` fetches it"
    if not vectors_fit_model(ctx, db):
        return "nothing is embedded with this model yet"
    try:
        Embedder.of(ctx).prefetch(query.text, query.filter.project_ids, wait=query.model_wait)
    except ModelUnavailable as reason:
        return str(reason)
    return None


@dataclass
class _Pool:
    """The best of each side, and what is known about them."""

    by_words: list[int]
    chosen: dict[int, matches.Candidate]
    archival: dict[int, float]  # the matches that are left out, with the weight of the words that each holds
    similar: Similar
    keywords_only: str | None


def _gather(ctx: Context, db: Db, query: Query, words: Words, size: int, keywords_only: str | None) -> _Pool:
    by_words, archival, depth = list(islice(words.bm25, size)), words.archival_weights(), size * _DEPTH
    cosines, contrasts = Similar({}, {})
    try:
        if words.all and not keywords_only:
            # Past `depth` archival matches, their words alone decide whether they count.
            also, floor = [*by_words, *islice(archival, depth)], _floor(ctx, query).similarity
            cosines, contrasts = Embedder.of(ctx).similar(
                query.text, query.filter.project_ids, floor=floor, most=depth, also=also
            )
    except ModelUnavailable as reason:
        keywords_only = str(reason)
    wanted = {*by_words, *cosines} - archival.keys()
    candidates = matches.candidates(db, sorted(wanted), query.filter)
    # The model knows no filter, and keeps an edited entry's old vector until the new one is made.
    for pk in wanted - {pk for pk, candidate in candidates.items() if candidate.embedded}:
        cosines.pop(pk, None)
        contrasts.pop(pk, None)
    if not query.archived:
        archival |= {pk: 0 for pk, candidate in candidates.items() if candidate.archival and pk in cosines}
    by_meaning = islice((pk for pk in cosines if pk not in archival), size)
    chosen = {pk: candidates[pk] for pk in (*by_words, *by_meaning) if candidates[pk].hash not in query.exclude}
    return _Pool(by_words, chosen, archival, Similar(cosines, contrasts), keywords_only)


def _floor(ctx: Context, query: Query) -> Floor:
    given = ctx.settings.search
    return query.floor or Floor(given.min_coverage, given.min_similarity, given.min_combined, given.min_follower)


def _rank(
    ctx: Context, db: Db, query: Query, words: Words, pool: _Pool
) -> tuple[Found, list[tuple[matches.Candidate, Score]], bool]:
    """The pool's relevant entries, best first, and whether its weakest keyword matches are still relevant."""
    floor, (cosines, contrasts) = _floor(ctx, query), pool.similar
    held = words.weight_held(pool.chosen)
    coverage = {pk: weight / words.whole for pk, weight in held.items()}
    if any(floor.admits(coverage[pk], cosines.get(pk)) for pk in pool.chosen):
        floor = floor.lowered()
    relevant = [pk for pk in pool.chosen if floor.admits(coverage[pk], cosines.get(pk))]

    # FTS5 gives a word no weight once half the entries hold it, which in a small store is most words.
    # So the words that an entry holds count too, and stand in for the BM25 of those left out of it.
    strength = {pk: words.bm25.get(pk, 0) + held[pk] for pk in relevant}
    strongest = max(strength.values(), default=0) or 1
    in_context = _in_context(db, query, relevant)
    ranked = [
        (
            pool.chosen[pk],
            ranking.score(
                pool.chosen[pk],
                ctx.settings.search,
                keyword=strength[pk] / strongest,
                coverage=coverage[pk],
                similarity=cosines.get(pk),
                contrast=contrasts.get(pk),
                hybrid=not pool.keywords_only,
                in_context=pk in in_context,
            ),
        )
        for pk in relevant
    ]
    ranked.sort(key=lambda pair: (-pair[1].total, -pair[0].pk))
    found = Found(
        total=len({candidate.hash for candidate, _ in ranked}),
        archived_matches=sum(floor.admits(part / words.whole, cosines.get(pk)) for pk, part in pool.archival.items()),
        keywords_only=pool.keywords_only,
    )
    weakest = pool.by_words[-query.pool // 4 :]
    return found, ranked, any(pk not in coverage or floor.admits(coverage[pk], cosines.get(pk)) for pk in weakest)


def _in_context(db: Db, query: Query, pks: list[int]) -> set[int]:
    """The entries that are tied to one of the files the agent is working on, or that name one."""
    if not query.context_files:
        return set()
    checkouts = [
        checkout for pk in query.filter.project_ids if (p := projects.by_id(db, pk)) for checkout in p.checkouts
    ]
    # An absolute path is cited without its checkout.
    paths = [file.removeprefix(f"{checkout}/") for file in query.context_files for checkout in checkouts]
    names = (term for file in query.context_files for term in terms(file.rpartition("/")[2])[:1])
    return cited.tied_to(db, pks, paths) | set().union(*matches.holding(db, names, pks).values())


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
