"""Layers and decay, as pure functions of stored facts: the result never depends on when a sweep ran."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from echokeep.api.entries import Layer, Rule, Tier
from echokeep.model.entries import FIRST_LAYER
from echokeep.model.settings.memory import Ageing

_LADDER: tuple[Layer, ...] = ("working", "episodic", "semantic")


class Facts(NamedTuple):
    pk: int
    id: str
    project_id: int
    tier: Tier
    layer: Layer
    idle_since: str  # the day of the last access, else the entry's date
    confidence: float
    access_count: int
    longest_idle: int  # of the stretches that an access has ended
    verified: bool
    shelved: bool
    decay_score: float


class LayerDecision(NamedTuple):
    layer: Layer
    rule: Rule
    idle_days: int
    decay_score: float


def idle_days(facts: Facts, search_days: Sequence[str], today: date) -> int:
    if facts.tier == "inscribed":
        # Only days of use count, so neither a holiday nor a late install hides curated knowledge.
        days = bisect_right(search_days, today.isoformat()) - bisect_right(search_days, facts.idle_since)
    else:
        days = (today - date.fromisoformat(facts.idle_since)).days
    return max(days, 0)


def _layer(facts: Facts, idle: int, policy: Ageing) -> tuple[Layer, Rule]:
    if facts.shelved:
        return "archival", "archive_folder"
    if facts.verified or facts.tier in ("etched", "notes"):
        return "semantic", "pinned"
    if (
        facts.tier != "inscribed"
        and facts.confidence < policy.low_confidence
        and facts.access_count < policy.accesses_per_layer
        and idle >= 2 * policy.episodic_days
    ):
        return "archival", "low_confidence"
    if facts.tier == "inscribed":
        lifetime = policy.inscribed_days
    else:
        lifetime = policy.traced_days if facts.tier == "traced" else policy.observations_days
    if idle >= lifetime:
        return "archival", "aged_out"
    first = _LADDER.index(FIRST_LAYER[facts.tier])
    cited = min(first + facts.access_count // policy.accesses_per_layer, 2)
    longest = max(idle, facts.longest_idle)
    climbed = 2 if longest >= policy.semantic_days else int(longest >= policy.episodic_days)
    if climbed > cited:
        return _LADDER[climbed], "ladder"
    return _LADDER[cited], "citation" if cited > first else "first_layer"


def decide_layer(facts: Facts, search_days: Sequence[str], policy: Ageing, today: date) -> LayerDecision:
    """The layer and decay score that an entry's history calls for today."""
    idle = idle_days(facts, search_days, today)
    layer, rule = _layer(facts, idle, policy)
    if rule == "pinned":
        return LayerDecision(layer, rule, idle, 1.0)
    base = policy.archival_base if layer == "archival" else 1.0
    boost = min(policy.access_boost * facts.access_count, policy.access_boost_cap)
    return LayerDecision(layer, rule, idle, round(min(base * math.exp(-policy.decay_rate * idle) + boost, 1.0), 6))
