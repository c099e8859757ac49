"""How likely each candidate is to be the lesson that a moment needs. Silence is one more candidate."""

import json
import math
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from echokeep.search.triggers.candidates import Candidate, Pool
from echokeep.search.triggers.signs import Signs

AT_MOST = 3


class Weights(NamedTuple):
    """`python -m bench.lessons --fit` writes them."""

    signs: dict[str, dict[str, float]]  # by kind of moment; `base` is what every lesson starts from
    to_speak: float  # the chance that the best three must have together
    to_join: float  # the share of the best one's chance that another must have


@cache
def fitted(*, by_meaning: bool) -> Weights:
    both = json.loads(files(__package__).joinpath("weights.json").read_bytes())
    return Weights(**both["with_model" if by_meaning else "without_model"])


def ranked(pool: Pool, kind: str, weights: Weights) -> list[tuple[Candidate, float]]:
    """Best first, each with its chance."""
    of_kind = weights.signs[kind]

    def score(signs: Signs) -> float:
        return sum(of_kind.get(sign, 0) * strength for sign, strength in signs.items())

    base = of_kind["base"] + score(pool.signs)
    odds = [math.exp(min(base + score(candidate.evidence.signs), 50)) for candidate in pool.candidates]
    whole = 1 + sum(odds)
    return sorted(zip(pool.candidates, (each / whole for each in odds), strict=True), key=lambda pair: -pair[1])
