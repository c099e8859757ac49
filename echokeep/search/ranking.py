"""The score. Relevance leads; everything else is a bounded factor among entries that pass the floor."""

import math
from typing import NamedTuple

from echokeep.api.search import Score
from echokeep.model.entries import IMPORTANCE
from echokeep.model.settings.memory import Search
from echokeep.store.matches import Candidate

# Rarity is judged as if the store held at least this many entries; among three, no word is rare.
_SMALLEST_STORE = 50

Ranked = list[tuple[Candidate, Score]]


class Floor(NamedTuple):
    coverage: float
    similarity: float
    # If given, an entry with a vector needs this much coverage plus similarity instead of `coverage`.
    combined: float | None = None
    follower: float | None = None  # `combined` for the others, once one entry has passed

    def admits(self, coverage: float, similarity: float | None) -> bool:
        if similarity is not None and similarity >= self.similarity:
            return True
        if similarity is None or self.combined is None:
            return coverage > 0 and coverage >= self.coverage
        return coverage > 0 and coverage + max(similarity, 0) >= self.combined

    def lowered(self) -> "Floor":
        """Once a query is known to be about something in the memory, weaker evidence is worth showing."""
        return self if self.follower is None else self._replace(combined=self.follower)


def rarity(frequency: int, total: int) -> float:
    return math.log(1 + (max(max(total, _SMALLEST_STORE) - frequency, 0) + 0.5) / (frequency + 0.5))


def score(
    candidate: Candidate,
    settings: Search,
    *,
    keyword: float,
    coverage: float,
    similarity: float | None,
    contrast: float | None,
    hybrid: bool,
    in_context: bool,
) -> Score:
    # An entry that still waits for its vector is given the cosine that its words make likely.
    meaning = 0.2 + 0.5 * coverage if contrast is None else max(contrast, 0)
    weight = settings.keyword_weight if hybrid else 1
    relevance = weight * keyword + (1 - weight) * meaning
    factors = {
        "decay": 1 - settings.decay_weight * (1 - candidate.decay_score),
        "importance": 1 - settings.importance_weight * (1 - IMPORTANCE[candidate.tier]),
        "confidence": 1 - settings.confidence_weight * (1 - candidate.confidence),
        "verified": settings.verified_bonus if candidate.verified else 1,
        "stale": settings.stale_penalty if candidate.stale else 1,
        "context": settings.context_bonus if in_context else 1,
    }
    return Score(keyword, coverage, similarity, contrast, relevance, factors, relevance * math.prod(factors.values()))
