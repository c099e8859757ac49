"""A search is four stages: retrieve, score, rerank, fold. It reads only; `record` counts the use."""

import structlog

from echokeep.base.errors import EchokeepError
from echokeep.memory.context import Context
from echokeep.memory.sweeps import record_access
from echokeep.search.embeddings.reranker import Reranker
from echokeep.search.fold import fold
from echokeep.search.query import Found, Query
from echokeep.search.rerank import rerank
from echokeep.search.retrieve import ask_model, retrieve
from echokeep.search.score import score
from echokeep.search.snippets import Snippets
from echokeep.search.words import Words
from echokeep.store import ageing
from echokeep.store.db import Db

log = structlog.get_logger()

# BM25 is computed for every match, so the first attempt keeps to this many for each place in the pool.
_MATCHES_PER_PLACE = 30


def search(ctx: Context, query: Query) -> Found:
    if len(query.text.encode(errors="replace")) > (limit := ctx.settings.limits.query_bytes):
        raise EchokeepError(
            "QUERY_TOO_LONG",
            f"a query holds at most {limit:,} bytes",
            fix="Shorten it, or raise `limits.query_bytes` in config.toml.",
        )
    wanted = query.offset + query.limit
    with ctx.store.read() as db:
        keywords_only = ask_model(ctx, db, query)
        pool = max(query.pool, 2 * wanted)
        words = Words(db, query.text, query.filter, archived=query.archived, budget=pool * _MATCHES_PER_PLACE)
        while True:
            retrieved = retrieve(ctx, db, query, words, pool, keywords_only)
            found, ranked, promising = score(ctx, db, query, words, retrieved)
            # Once the weakest keyword matches fall under the floor, those beyond them would too.
            exhausted = len(words.bm25) <= pool or not promising
            found.hits = fold(db, ranked, wanted)
            if len(found.hits) >= wanted or (exhausted and (words.complete or len(words.bm25) > pool)):
                break
            if exhausted:
                words.widen()
            else:
                pool *= 4
        if query.rerank and words.all and not found.keywords_only and Reranker.of(ctx).enabled:
            found.hits = fold(db, rerank(ctx, db, query, words, pool, ranked, found), wanted)
    found.total = max(found.total, wanted) if len(found.hits) >= wanted else len(found.hits)
    found.hits = found.hits[query.offset :]
    snippets = Snippets(words.all)
    for hit in found.hits:
        hit.snippet = snippets.of(hit.entry.content or hit.entry.title)
    log.debug("search.ranked", scores={hit.entry.id: round(hit.score.total, 4) for hit in found.hits})
    return found


def record(ctx: Context, query: Query, found: Found) -> None:
    """Count a deliberate search: the day, and an access for each of the first three results."""
    first = [hit.pk for hit in found.hits[: max(3 - query.offset, 0)]]

    def count(db: Db) -> None:
        ageing.note_search(db, query.filter.project_ids, ctx.today().isoformat())
        record_access(ctx, db, first, by_search=True)

    ctx.store.write_soon(count)
