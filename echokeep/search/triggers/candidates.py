"""The few lessons that are worth a closer look at a moment, each with its signs."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from operator import itemgetter
from statistics import fmean
from typing import NamedTuple

from echokeep.memory.context import Context
from echokeep.model.reports import only_reports
from echokeep.search.embedding import vectors_fit_model
from echokeep.search.embeddings.client import Embedder, ModelUnavailable
from echokeep.search.triggers import paths, routine
from echokeep.search.triggers.clues import Clues
from echokeep.search.triggers.evidence import Evidence, Signs
from echokeep.search.triggers.index import Index, rarities
from echokeep.search.triggers.lesson import READ, Lesson
from echokeep.search.triggers.library import LESSONS_KEPT, Library
from echokeep.search.triggers.paths import Scope
from echokeep.search.triggers.span_signs import note_spans
from echokeep.search.triggers.word_signs import word_signs
from echokeep.store import lessons
from echokeep.store.db import Db
from echokeep.store.lessons import Row

# How many are found by words and by meaning. In a large project each has to be read anew, so they are fewer, and
# fewest at a command or a read, which come at every tool call.
_USUAL, _LARGE, _LARGE_AND_OFTEN = (24, 12), (10, 5), (5, 0)
# Lessons for other folders, and those that are gone, thin out what is found.
_DEPTH = 3
_LEAST_COSINE = 0.15
# A word's rarity is raised to this power, so that one rare word outweighs several common ones.
_SHARPNESS = 1.5
# A moment with more terms than this shares some with every lesson, so each counts for less.
_FEW_TERMS = 20
_THINNING = 0.8
_ONLY_POINTS = re.compile(
    r"\|[^\n]{0,160}\|\s*$|[-* ]*\[[^\]]{1,200}\]\([^)]{1,200}\)\W*$|This (?:is an?|project|repo)"
)
_NOT_IN_TESTS = re.compile(r"(?i)\b(?:outside(?: of)?|except(?: in| for)?) tests|\bin (?:production|non-test) code")


class Candidate(NamedTuple):
    row: Row
    lesson: Lesson
    evidence: Evidence


class Pool(NamedTuple):
    candidates: list[Candidate]
    weights: dict[str, float]  # of the moment's terms
    lessons: int  # that they were chosen from
    by_meaning: bool  # whether the embedding model took part


def gather(ctx: Context, db: Db, project_ids: Sequence[int], indexes: Sequence[Index], clues: Clues) -> Pool:
    asked = bool(clues.gist) and _ask_model(ctx, db, project_ids, clues.gist)
    rarity, thinned = rarities(indexes, clues.terms), min(1, _FEW_TERMS / max(len(clues.terms), 1)) ** _THINNING
    weights = {term: rarity[term] ** _SHARPNESS * share * thinned for term, share in clues.terms.items()}
    size, is_often = sum(index.size for index in indexes), clues.moment.kind in ("command", "read")
    wanted, wanted_close = _USUAL if size <= LESSONS_KEPT else _LARGE_AND_OFTEN if is_often else _LARGE
    scored = []
    for index in indexes:
        with index.lock:
            scored += index.best(weights, wanted * _DEPTH)
    by_words = list(dict(sorted(scored, key=itemgetter(1), reverse=True)))
    cosines: dict[int, float] = {}
    if asked:
        with suppress(ModelUnavailable):
            most = wanted_close * _DEPTH
            cosines, _ = Embedder.of(ctx).similar(
                clues.gist, project_ids, floor=_LEAST_COSINE, most=most, also=by_words
            )
    loaded = lessons.load(db, {*by_words, *cosines}, project_ids, min_confidence=ctx.settings.ageing.low_confidence)
    rows = {row.pk: row for row in loaded if row.is_live and _may_apply(row, clues)}
    chosen = [*islice(filter(rows.get, by_words), wanted), *islice(filter(rows.get, cosines), wanted_close)]
    # Equal texts would each count against silence.
    distinct = {(rows[pk].hash, rows[pk].title): rows[pk] for pk in chosen}
    of_moment = _of_moment(clues)
    candidates = [_candidate(ctx, clues, weights, row, of_moment) for row in distinct.values()]
    # While most are still waiting for their vectors, having none would count against them.
    by_meaning = bool(cosines) and 2 * sum(each.row.embedded for each in candidates) > len(candidates)
    _compare(candidates, cosines if by_meaning else {})
    return Pool(candidates, weights, size, by_meaning)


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
    if clues.moment.kind not in ("edit", "read") or paths.SCOPE_TAG not in row.tags:
        return True
    return any(map(Scope.of(row.tags.splitlines()).holds, clues.files))


def _of_moment(clues: Clues) -> Signs:
    """The signs that hold for every lesson alike."""
    # A command says all that it has to in two words.
    signs = {} if clues.moment.kind == "command" else {"task": math.log(min(len(clues.terms), 8) / 8 + 0.1)}
    match clues.moment.kind:
        case "prompt":
            signs["only_asks"] = routine.only_asks(clues.gist)
            signs["small_change"] = routine.is_small_change(clues.gist)
            signs["new_work"] = routine.is_new_work(clues.gist)
            signs["chatter"] = routine.is_chatter(clues.gist)
        case "failure":
            signs["slip"] = routine.is_slip(clues.text)
            signs["own_bug"] = routine.is_own_bug(clues.moment.error[-2000:])
        case "command":
            signs["only_reads"] = all(step.only_reads for step in clues.steps)
    return signs


def _candidate(ctx: Context, clues: Clues, weights: dict[str, float], row: Row, of_moment: Signs) -> Candidate:
    lesson = Library.of(ctx).read(row.title, row.content, row.summary)
    # `git commit -m "drop pip install"` concerns the lessons on commits, and none on pip.
    if clues.quoted and not any(share == 1 and term in lesson.terms for term, share in clues.terms.items()):
        weights = {term: weight for term, weight in weights.items() if term not in clues.quoted}
    evidence = Evidence(of_moment | word_signs(clues, weights, lesson))
    note_spans(evidence, clues, weights, lesson)
    evidence.signs["learned"] = row.category == "feedback" or (
        row.tier in ("etched", "notes") and row.category != "rule"
    )
    evidence.signs["reports"] = only_reports(row.content)
    if _ONLY_POINTS.match(row.content) and not any(each.forbids for each in lesson.statements):
        evidence.signs["pointer"] = 1
    if clues.in_tests and lesson.is_short and _NOT_IN_TESTS.search(row.content[:READ]):
        evidence.signs = {"words": 0, "excepted": 1}
    if (scope := Scope.of(row.tags.splitlines())).included:
        named = not clues.files and any(stem in weights for glob in scope.included for stem in paths.last_words(glob))
        inside = named or any(map(scope.holds, (*clues.files, *clues.mentioned)))
        evidence.signs["in_scope" if inside else "other_scope"] = 1
    return Candidate(row, lesson, evidence)


def _compare(candidates: list[Candidate], cosines: dict[int, float]) -> None:
    """Add the signs that say how each stands to the others."""
    most = max((each.evidence.signs["words"] for each in candidates), default=0) or 1
    shares = {each.row.pk: (each.evidence.signs["words"] / most) ** 2 for each in candidates}
    usual = fmean(sorted([*cosines.values(), *[_LEAST_COSINE] * 10], reverse=True)[:10])
    # A command that one lesson gives is not the wrong tool because a second gives another.
    is_endorsed = any("nothing_more" in each.evidence.signs for each in candidates)
    for row, _, evidence in candidates:
        if is_endorsed:
            evidence.signs.pop("other_tool", None)
        beside = (shares[other.pk] for other, _, _ in candidates if other.title == row.title and other is not row)
        evidence.signs |= {"best_words": shares[row.pk], "section": max(beside, default=0)}
        if cosines:
            cosine = cosines.get(row.pk, usual) if row.embedded else usual
            evidence.signs |= {"meaning": 4 * (cosine - 0.3), "best_meaning": 6 * max(cosine - usual, 0)}
