"""What the memory holds, how it is used, and what happened to it."""

from dataclasses import dataclass
from typing import Annotated

from echokeep.api.deliveries import DeliveryCounts
from echokeep.api.entries import Event, Scope
from echokeep.api.fields import Count, between
from echokeep.api.messages import Request

WEEKS = 12


@dataclass
class Week:
    week: str  # its Monday
    written: int  # entries dated in it
    last_used: int  # entries whose latest access fell in it


@dataclass
class DeliveryWeek:
    week: str
    delivered: int  # lessons that hooks brought to agents
    stops: int  # denials by a guard


@dataclass
class Stats:
    """Everything but `by_state` counts active entries only."""

    entries: int
    by_layer: dict[str, int]
    by_tier: dict[str, int]
    by_role: dict[str, int]
    by_state: dict[str, int]
    never_used: int
    never_used_share: float
    accesses: int
    injections: int
    verified: int
    activity: list[Week]
    deliveries: DeliveryCounts
    delivery_weeks: list[DeliveryWeek]


class GetStats(Request[Stats], operation="stats"):
    project: str
    scope: Scope = "project"
    weeks: Annotated[int, between(1, 520)] = WEEKS


@dataclass
class Summary:
    """The part of `Stats` that is quick to count in a large project."""

    entries: int
    archived: int
    verified: int
    deliveries: DeliveryCounts
    mondays: list[str]
    written: list[int]  # these three are by week
    delivered: list[int]
    stops: list[int]


class GetSummary(Request[Summary], operation="summary"):
    project: str


@dataclass
class Trail:
    events: list[Event]
    more: bool  # there are older events than `limit` let through


class GetTrail(Request[Trail], operation="audit"):
    project: str
    id: str | None = None
    scope: Scope | None = None
    limit: Count = 50
