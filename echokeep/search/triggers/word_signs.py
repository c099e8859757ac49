"""The signs that come from the words and topics which a lesson shares with a moment."""

import math
from collections.abc import Iterable, Mapping

from echokeep.search.triggers.clues import Clues
from echokeep.search.triggers.evidence import Signs
from echokeep.search.triggers.lesson import Lesson, Statement
from echokeep.search.triggers.sentences import Side
from echokeep.search.triggers.topics import TOPIC
from echokeep.search.triggers.words import COMMON

_FORBIDDEN, _OCCASION = int(Side.FORBIDDEN), int(Side.OCCASION)
_WORKFLOW = frozenset(
    {"#committing", "#commit-messages", "#pushing", "#opening-pull-requests", "#merging", "#reviews", "#issues"}
    | {"#releasing", "#new-branches"}
)
_SHORT = 25
_FEW_SENTENCES = 5


def _saturated(weights: Iterable[float]) -> float:
    return math.log1p(sum(weights))


def word_signs(clues: Clues, weights: Mapping[str, float], lesson: Lesson) -> Signs:
    """`weights` has each of the moment's terms, from 0 to 1."""
    shared = {term: weights[term] for term in lesson.terms.keys() & weights.keys()}
    words = {term: weight for term, weight in shared.items() if term[0] != TOPIC}
    about = {term: weight for term, weight in shared.items() if term[0] == TOPIC}
    signs = {
        "words": _saturated(shared.values()) / (0.75 + 0.25 * math.sqrt(lesson.size / _SHORT)),
        "pairs": _saturated(min(words.get(a, 0), words.get(b, 0)) for a, b in lesson.pairs & clues.pairs),
        "heading": _saturated(weight for term, weight in words.items() if term in lesson.heading),
        "topic": _saturated(about.values()),
        "only_asides": all(clues.terms[term] < 1 or term in COMMON for term in shared),
        "one_word": len(shared.keys() - COMMON) < 2 and not about,
        "long": math.log10(max(lesson.size, 10) / _SHORT),
    }
    if clues.moment.kind == "prompt":
        signs["many_points"] = math.log(max(len(lesson.statements) / _FEW_SENTENCES, 1))
    for side, name in ((_FORBIDDEN, "forbidden"), (_OCCASION, "occasion")):
        on_side = [term for term in shared if lesson.terms[term] & side]
        signs[f"{name}_words"] = _saturated(words.get(term, 0) * clues.terms[term] for term in on_side)
        signs[f"{name}_topic"] = _saturated(about.get(term, 0) for term in on_side)
    if not lesson.statements:
        return signs
    first = lesson.statements[0]
    leading = lesson.heading.keys() | first.terms.keys()
    occasion = _on_side(first, _OCCASION)
    only_names = len(lesson.statements) == 1 and lesson.size < _SHORT and bool(lesson.files or lesson.commands)
    return {
        **signs,
        **_of_best_sentence(shared, lesson),
        "leading_topic": _saturated(weight for term, weight in about.items() if term in leading),
        "conditional": any(sides & _OCCASION for sides in first.terms.values()),
        "other_occasion": bool(occasion) and shared.keys().isdisjoint(occasion),
        "other_activity": clues.moment.kind == "edit" and _is_for_other_work(clues, lesson, leading),
        "describes": not any(statement.directs for statement in lesson.statements),
        "listing": only_names and not first.directs,
    }


def _on_side(statement: Statement, side: int) -> list[str]:
    return [term for term, sides in statement.terms.items() if sides & side and term not in COMMON]


def _of_best_sentence(shared: dict[str, float], lesson: Lesson) -> Signs:
    most, best, covers = 0.0, lesson.statements[0], 0.0
    for statement in lesson.statements:
        if held := statement.terms.keys() & shared.keys():
            weight = sum(shared[term] for term in held) * (1 + statement.directs / 4)
            if weight > most:
                most, best = weight, statement
            if statement.forbids:
                forbidden = _on_side(statement, _FORBIDDEN)
                covers = max(covers, sum(min(1, 2 * shared.get(term, 0)) for term in forbidden) / (len(forbidden) + 1))
    return {
        "sentence": math.log1p(most),
        "covers_forbidden": 2 * covers,
        "directs": best.directs,
        "forbids": best.forbids,
        "insists": best.insists or lesson.statements[0].insists,
    }


def _is_for_other_work(clues: Clues, lesson: Lesson, leading: set[str]) -> bool:
    about_tests = "test" in leading and not clues.in_tests
    about_prose = "#prose" in lesson.heading and "#prose" not in clues.terms
    return about_tests or about_prose or not (_WORKFLOW.isdisjoint(leading) or lesson.code)
