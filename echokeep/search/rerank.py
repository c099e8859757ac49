"""The third stage of a deliberate search: a second model reads the best matches, and may change their order."""

import math
from dataclasses import replace

from echokeep.api.search import Score
from echokeep.memory.context import Context
from echokeep.search.embeddings.client import ModelUnavailable
from echokeep.search.embeddings.reranker import Reranker
from echokeep.search.query import Found, Query
from echokeep.search.ranking import Floor, Ranked
from echokeep.search.retrieve import retrieve
from echokeep.search.score import score
from echokeep.search.snippets import Snippets
from echokeep.search.words import Words
from echokeep.store import matches, texts
from echokeep.store.db import Db
from echokeep.store.texts import Text

_NO_FLOOR = Floor(0, -1)
# The entries beside this many of the best are candidates too.
_LEADERS = 20
# How far an entry moves towards a better one before it, and after it. Text leans on what precedes it.
_PULL = (0.5, 0.4)
# No pair is shorter, so the token budget says how many passages are worth preparing.
_FEWEST_TOKENS = 25
# In characters. The model's time goes by length, so it reads only the stretch of an entry that fits the query best.
_QUERY, _TITLE, _BODY = 200, 120, 400
# The model's logits lie between minus and plus this.
_LOGIT_RANGE = 11
# When nothing passed the floor, the model reads only this many of the nearest misses.
_NEAREST_MISSES = 8


def rerank(ctx: Context, db: Db, query: Query, words: Words, size: int, ranked: Ranked, found: Found) -> Ranked:
    """`ranked` in its new order, with the entries under the floor that the model vouches for. Notes it in `found`."""
    settings, relevant = ctx.settings.rerank, {candidate.pk for candidate, _ in ranked}
    beside = matches.beside(db, [candidate.pk for candidate, _ in ranked[:_LEADERS]])
    pool = retrieve(ctx, db, query, words, size, None, more={pk for pair in beside.values() for pk in pair if pk})
    if pool.keywords_only:
        found.not_reranked = pool.keywords_only
        return ranked
    _, everything, _ = score(ctx, db, replace(query, floor=_NO_FLOOR), words, pool)
    beside = matches.beside(db, pool.chosen)
    most = math.ceil(settings.tokens / _FEWEST_TOKENS) if ranked else _NEAREST_MISSES
    try:
        verdicts, out_of_time = _read(ctx, db, query, words, [c.pk for c, _ in _lifted(everything, beside)[:most]])
    except ModelUnavailable as reason:
        found.not_reranked = str(reason)
        return ranked
    if out_of_time:
        found.not_reranked = f"the model read only {len(verdicts)} entries within `rerank.seconds`"
    if not verdicts:
        return ranked
    # As with the floor, weaker evidence is enough once the query is known to be about something in the memory.
    enough = settings.min_follower if ranked and not query.floor else settings.min_score
    relevant |= {pk for pk, verdict in verdicts.items() if verdict >= enough}
    blended = [(c, _blended(first, verdicts.get(c.pk), settings.weight)) for c, first in everything]
    ranked = [pair for pair in _lifted(blended, beside) if pair[0].pk in relevant]
    found.reranked, found.total = True, len({candidate.hash for candidate, _ in ranked})
    return ranked


def _read(ctx: Context, db: Db, query: Query, words: Words, pks: list[int]) -> tuple[dict[int, float], bool]:
    """The model's score, from 0 to 1, for as many of the first entries as it read, and whether time ran out."""
    if not pks:
        return {}, False
    snippets = Snippets(words.all)
    passages = {text.pk: _passage(text, snippets) for text in texts.load(db, pks)}
    distinct = list(dict.fromkeys(passages[pk] for pk in pks))
    asked = query.text[:_QUERY].encode(errors="replace").decode()
    logits, out_of_time = Reranker.of(ctx).logits(asked, distinct, wait=query.model_wait)
    shares = {
        passage: min(max(0.5 + logit / (2 * _LOGIT_RANGE), 0), 1)
        for passage, logit in zip(distinct, logits, strict=False)
    }
    return {pk: shares[passage] for pk, passage in passages.items() if passage in shares}, out_of_time


def _passage(text: Text, snippets: Snippets) -> str:
    body = snippets.of(text.content, _BODY)
    # A title that is a path of headings ends in its most telling part.
    return body if body.startswith(text.title.rstrip("…")) else f"{text.title[-_TITLE:]}\n{body}"


def _with_relevance(old: Score, relevance: float) -> Score:
    return replace(old, relevance=relevance, total=relevance * math.prod(old.factors.values()))


def _blended(first: Score, verdict: float | None, weight: float) -> Score:
    return _with_relevance(replace(first, rerank=verdict), (1 - weight) * first.relevance + weight * (verdict or 0))


def _lifted(ranked: Ranked, beside: dict[int, matches.Beside]) -> Ranked:
    """Best first, after each entry has gained from better ones beside it: a file keeps a subject together."""
    relevance: dict[int | None, float] = {candidate.pk: parts.relevance for candidate, parts in ranked}
    lifted = []
    for candidate, parts in ranked:
        leads = (max(relevance.get(pk, 0) - parts.relevance, 0) for pk in beside.get(candidate.pk, (None, None)))
        gain = sum(pull * lead for pull, lead in zip(_PULL, leads, strict=True))
        lifted.append((candidate, _with_relevance(replace(parts, neighbours=gain), parts.relevance + gain)))
    return sorted(lifted, key=lambda pair: (-pair[1].total, -pair[0].pk))
