"""The few lessons that are worth a closer look at a moment, each with its signs."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from operator import itemgetter
from statistics import fmean
from typing import NamedTuple

from echokeep.memory.context import Context
from echokeep.search.embedding import vectors_fit_model
from echokeep.search.embeddings.client import Embedder, ModelUnavailable
from echokeep.search.triggers.clues import Clues
from echokeep.search.triggers.index import Index, rarities
from echokeep.search.triggers.lesson import Lesson
from echokeep.search.triggers.library import Library
from echokeep.search.triggers.paths import Scope
from echokeep.search.triggers.signs import Evidence, Signs, of_moment, weigh
from echokeep.store import lessons
from echokeep.store.db import Db
from echokeep.store.lessons import Row

_BY_WORDS, _BY_MEANING = 24, 12
# Lessons for other folders, and those that are gone, thin out what is found.
_DEPTH = 3
_LEAST_COSINE = 0.15
# A word's rarity is raised to this power, so that one rare word outweighs several common ones.
_SHARPNESS = 1.5


class Candidate(NamedTuple):
    row: Row
    lesson: Lesson
    evidence: Evidence


class Pool(NamedTuple):
    candidates: list[Candidate]
    signs: Signs  # of the moment itself
    rarity: dict[str, float]
    by_meaning: bool  # whether the embedding model took part


def gather(ctx: Context, db: Db, project_ids: Sequence[int], indexes: Sequence[Index], clues: Clues) -> Pool:
    asked = bool(clues.gist) and _ask_model(ctx, db, project_ids, clues.gist)
    rarity = {term: share**_SHARPNESS for term, share in rarities(indexes, clues.terms).items()}
    weights = {term: rarity[term] * share for term, share in clues.terms.items()}
    scored = []
    for index in indexes:
        with index.lock:
            scored += index.best(weights, _BY_WORDS * _DEPTH)
    by_words = list(dict(sorted(scored, key=itemgetter(1), reverse=True)))
    cosines: dict[int, float] = {}
    if asked:
        with suppress(ModelUnavailable):
            most = _BY_MEANING * _DEPTH
            cosines = Embedder.of(ctx).similar(clues.gist, project_ids, floor=_LEAST_COSINE, most=most, also=by_words)[
                0
            ]
    loaded = lessons.load(db, {*by_words, *cosines}, project_ids, min_confidence=ctx.settings.ageing.low_confidence)
    rows = {row.pk: row for row in loaded if row.is_live and _may_apply(row, clues)}
    chosen = [*islice(filter(rows.get, by_words), _BY_WORDS), *islice(filter(rows.get, cosines), _BY_MEANING)]
    # Equal texts would each count against silence.
    distinct = {(rows[pk].hash, rows[pk].title): rows[pk] for pk in reversed(chosen)}
    candidates = [_candidate(ctx, clues, rarity, row) for row in reversed(distinct.values())]
    # While most are still waiting for their vectors, having none would count against them.
    by_meaning = bool(cosines) and 2 * sum(each.row.embedded for each in candidates) > len(candidates)
    _compare(candidates, cosines if by_meaning else {})
    return Pool(candidates, of_moment(clues, sum(index.size for index in indexes)), rarity, by_meaning)


def _ask_model(ctx: Context, db: Db, project_ids: Sequence[int], text: str) -> bool:
    """Set it to work meanwhile, if it is loaded. If not, it starts loading for the next moment."""
    embedder = Embedder.of(ctx)
    if not (ctx.settings.embeddings.enabled and (embedder.is_loaded or embedder.is_downloaded)):
        return False
    with suppress(ModelUnavailable):
        if vectors_fit_model(ctx, db):
            embedder.prefetch(text, project_ids, wait=0)
            return True
    return False


def _may_apply(row: Row, clues: Clues) -> bool:
    """At a file, a rule for other files does not."""
    at_a_file = clues.moment.kind in ("edit", "read") and clues.files
    return not (at_a_file and row.tags) or any(map(Scope.of(row.tags.splitlines()).holds, clues.files))


def _candidate(ctx: Context, clues: Clues, rarity: dict[str, float], row: Row) -> Candidate:
    lesson = Library.of(ctx).read(row.title, row.content)
    evidence = weigh(clues, rarity, lesson, Scope.of(row.tags.splitlines()))
    evidence.signs["learned"] = row.category == "feedback" or (
        row.tier in ("etched", "notes") and row.category != "rule"
    )
    return Candidate(row, lesson, evidence)


def _compare(candidates: list[Candidate], cosines: dict[int, float]) -> None:
    """Add the signs that say how each stands to the others."""
    most = max((each.evidence.signs["words"] for each in candidates), default=0) or 1
    usual = fmean(sorted([*cosines.values(), *[_LEAST_COSINE] * 10], reverse=True)[:10])
    for row, _, evidence in candidates:
        evidence.signs["best_words"] = (evidence.signs["words"] / most) ** 2
        if cosines:
            cosine = cosines.get(row.pk, usual) if row.embedded else usual
            evidence.signs["meaning"] = 4 * (cosine - 0.3)
            evidence.signs["best_meaning"] = 6 * max(cosine - usual, 0)
