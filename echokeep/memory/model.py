"""The words of the memory model."""

from dataclasses import dataclass, field
from enum import IntEnum
from typing import Literal, NamedTuple

Tier = Literal["etched", "notes", "inscribed", "observations", "traced"]
Layer = Literal["working", "episodic", "semantic", "archival"]
State = Literal["active", "superseded", "deprecated", "rejected", "missing"]
Origin = Literal["human", "agent", "scout", "system"]
Scope = Literal["project", "global", "all"]
VerdictKind = Literal["verified", "rejected", "deprecated"]
LinkKind = Literal["supersedes", "related", "supports", "elaborates", "contradicts"]

IMPORTANCE: dict[Tier, float] = {
    "etched": 1.0,
    "notes": 0.9,
    "inscribed": 0.7,
    "observations": 0.5,
    "traced": 0.3,
}
FIRST_LAYER: dict[Tier, Layer] = {
    "etched": "semantic",
    "notes": "semantic",
    "inscribed": "episodic",
    "observations": "working",
    "traced": "working",
}
DEFAULT_CONFIDENCE = 0.9
# Captured by hooks. They can be searched for, but are never injected or offered as neighbours.
CAPTURED_KINDS = ("session", "prompt")
# A tag `topic:KEY` makes an entry supersede the earlier ones that have it.
TOPIC_TAG = "topic:"


@dataclass(slots=True)
class Draft:
    """An entry as its author wrote it, before `propose`."""

    title: str
    content: str
    role: str = ""
    tier: Tier = "inscribed"
    date: str | None = None  # YYYY-MM-DD; None for the day it is first seen
    source: str = ""
    origin: Origin = "agent"
    category: str = "general"
    domain: str | None = None
    tags: tuple[str, ...] = ()
    confidence: float = DEFAULT_CONFIDENCE
    evidence: str = ""
    supersedes: str | None = None  # an id or a title
    author: str | None = None
    line: int = 1


class Rank(IntEnum):
    """When an entry stands in several places, it is shown with the lowest."""

    MAIN = 0
    WORKTREE = 1
    REMOTE = 2
    ARCHIVE = 3


class Place(NamedTuple):
    """A file, or a named origin such as `team:NAME`, that holds entries."""

    project_id: int
    path: str
    kind: str
    rank: Rank = Rank.MAIN


class Proposal(NamedTuple):
    """A draft that is safe to store. Only `propose` makes one."""

    draft: Draft
    hash: str
    identity: int
    digest: int


@dataclass(frozen=True)
class Rival:
    """The other side of an open contradiction."""

    id: str
    title: str


@dataclass
class Entry:
    """An entry as every way in shows it."""

    id: str
    title: str
    content: str
    tier: Tier
    layer: Layer
    role: str
    date: str
    source: str
    origin: Origin
    category: str
    domain: str | None
    tags: list[str]
    evidence: str
    confidence: float
    decay_score: float
    access_count: int
    injected_count: int
    verified: bool
    verified_by: str | None
    verified_at: str | None
    author: str | None
    state: State
    project: str | None  # None in the global scope
    path: str | None
    line: int | None
    kind: str  # the reader that brought it in: echo, claude, beetl, levelset, code, team, ...
    stale: str | None
    contradicted_by: list[Rival] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)  # `stale` and `contradicted_by`, in words
