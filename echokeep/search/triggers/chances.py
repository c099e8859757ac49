"""How likely each candidate is to be the lesson that a moment needs. Silence is one more candidate."""

import json
import math
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from echokeep.search.triggers.candidates import Candidate, Pool

AT_MOST = 3
# Beside the best lesson, another is told if it has this share of its odds, or these odds against silence.
_SHARE_TO_JOIN, _ODDS_TO_JOIN = 0.05, 0.15
# Among more lessons than the weights were fitted on, some will fit by chance.
_USUAL_LESSONS = 400


class Weights(NamedTuple):
    """`python -m bench.lessons --fit` writes them."""

    signs: dict[str, dict[str, float]]  # by kind of moment; `base` is what every lesson starts from
    to_speak: float  # the odds against silence that the best three must have together


class Ranked(NamedTuple):
    candidate: Candidate
    odds: float  # against silence
    chance: float


@cache
def fitted(*, by_meaning: bool) -> Weights:
    both = json.loads(files(__package__).joinpath("weights.json").read_bytes())
    return Weights(**both["with_model" if by_meaning else "without_model"])


def ranked(pool: Pool, kind: str, weights: Weights) -> list[Ranked]:
    """Best first."""
    of_kind = weights.signs[kind]
    base = of_kind["base"] - math.log10(max(pool.lessons / _USUAL_LESSONS, 1))
    odds = [
        math.exp(base + sum(of_kind.get(sign, 0) * strength for sign, strength in candidate.evidence.signs.items()))
        for candidate in pool.candidates
    ]
    whole = 1 + sum(odds)
    found = (Ranked(candidate, each, each / whole) for candidate, each in zip(pool.candidates, odds, strict=True))
    return sorted(found, key=lambda each: (-round(each.odds, 9), each.candidate.row.pk))


def odds_of_speaking(best: list[Ranked]) -> float:
    return sum(each.odds for each in best[:AT_MOST])


def joins(one: Ranked, best: Ranked) -> bool:
    return one.odds >= min(_SHARE_TO_JOIN * best.odds, _ODDS_TO_JOIN)
