"""What a search found, as every way in shows it, and the search for an entry's nearest neighbours."""

from echokeep.api.entries import Entry
from echokeep.api.search import Result
from echokeep.memory.context import Context
from echokeep.search.query import Found, Query
from echokeep.search.recall import GIST_BYTES, trimmed
from echokeep.search.search import search
from echokeep.store import links
from echokeep.store.views import Filter, Key


def results_of(found: Found, *, explain: bool = False) -> list[Result]:
    return [
        Result(
            **vars(hit.entry),
            score=round(hit.score.total, 6),
            snippet=hit.snippet,
            explain=hit.score if explain else None,
        )
        for hit in found.hits
    ]


def nearest_to(ctx: Context, key: Key, entry: Entry, limit: int) -> list[Result]:
    """The entries closest to this one. Without a model, this is also where `related` links come from."""
    text = trimmed(f"{entry.title}\n{entry.content}", min(ctx.settings.limits.query_bytes, GIST_BYTES))
    which = Filter([key.project_id], injectable=True)
    found = search(ctx, Query(text, which, limit=limit, exclude={key.hash}))
    if found.keywords_only:
        pairs = [(key.pk, hit.pk) for hit in found.hits if hit.score.coverage >= ctx.settings.search.min_coverage * 1.5]
        ctx.store.write_soon(lambda db: links.relate(db, pairs, at=ctx.timestamp()))
    return results_of(found)
