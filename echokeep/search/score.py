"""The second stage of a search: which of the matches are relevant, and in what order."""

from echokeep.memory.context import Context
from echokeep.model.terms import terms
from echokeep.search import ranking
from echokeep.search.query import Found, Query, floor_of
from echokeep.search.retrieve import Pool
from echokeep.search.words import Words
from echokeep.store import matches, projects
from echokeep.store.db import Db


def score(ctx: Context, db: Db, query: Query, words: Words, pool: Pool) -> tuple[Found, ranking.Ranked, bool]:
    """The pool's relevant entries, best first, and whether its weakest keyword matches are still relevant."""
    floor, (cosines, contrasts) = floor_of(ctx, query), pool.similar
    held = words.weight_held(pool.chosen)
    coverage = {pk: weight / words.whole for pk, weight in held.items()}
    if any(floor.admits(coverage[pk], cosines.get(pk)) for pk in pool.chosen):
        floor = floor.lowered()
    relevant = [pk for pk in pool.chosen if floor.admits(coverage[pk], cosines.get(pk))]

    # FTS5 gives a word no weight once half the entries hold it, which in a small store is most words.
    # So the words that an entry holds count too, and stand in for the BM25 of those left out of it.
    strength = {pk: words.bm25.get(pk, 0) + held[pk] for pk in relevant}
    strongest = max(strength.values(), default=0) or 1
    in_context = _in_context(ctx, db, query, relevant)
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


def _in_context(ctx: Context, db: Db, query: Query, pks: list[int]) -> set[int]:
    """The entries that are tied to one of the files the agent is working on, or that name one."""
    if not query.context_files:
        return set()
    checkouts = [
        checkout for pk in query.filter.project_ids if (p := projects.by_id(db, pk)) for checkout in p.checkouts
    ]
    # An absolute path is cited without its checkout.
    paths = [file.removeprefix(f"{checkout}/") for file in query.context_files for checkout in checkouts]
    names = (term for file in query.context_files for term in terms(file.rpartition("/")[2])[:1])
    tied = (find(db, pks, paths) for find in ctx.extensions.about_files)
    return set().union(*tied, *matches.holding(db, names, pks).values())
