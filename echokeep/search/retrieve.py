"""The first stage of a search: the best matches by keywords, and the best by meaning."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import islice

from echokeep.memory.context import Context
from echokeep.search.embedding import vectors_fit_model
from echokeep.search.embeddings.client import Embedder, ModelUnavailable, Similar
from echokeep.search.query import Query, floor_of
from echokeep.search.words import Words
from echokeep.store import matches
from echokeep.store.db import Db

# Archival entries and filters thin out the model's answer, so it goes this many times deeper than the pool.
_DEPTH = 4


def ask_model(ctx: Context, db: Db, query: Query) -> str | None:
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
class Pool:
    """The best of each side, and what is known about them."""

    by_words: list[int]
    chosen: dict[int, matches.Candidate]
    archival: dict[int, float]  # the matches that are left out, with the weight of the words that each holds
    similar: Similar
    keywords_only: str | None


def retrieve(
    ctx: Context, db: Db, query: Query, words: Words, size: int, keywords_only: str | None, more: Collection[int] = ()
) -> Pool:
    """`more` are taken into the pool too, if the filter lets them through and they are embedded."""
    by_words, archival, depth = list(islice(words.bm25, size)), words.archival_weights(), size * _DEPTH
    cosines, contrasts = Similar({}, {})
    try:
        if words.all and not keywords_only:
            # Past `depth` archival matches, their words alone decide whether they count.
            also, floor = [*by_words, *more, *islice(archival, depth)], floor_of(ctx, query).similarity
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
    taken = (*by_words, *by_meaning, *(pk for pk in more if pk in cosines and pk not in archival))
    chosen = {pk: candidates[pk] for pk in taken if candidates[pk].hash not in query.exclude}
    return Pool(by_words, chosen, archival, Similar(cosines, contrasts), keywords_only)
