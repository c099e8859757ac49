"""An entry as every way in shows it, and the words for its parts."""

from dataclasses import dataclass, field
from typing import Literal

Tier = Literal["etched", "notes", "inscribed", "observations", "traced"]
Layer = Literal["working", "episodic", "semantic", "archival"]
State = Literal["active", "superseded", "deprecated", "rejected", "missing"]
Origin = Literal["human", "agent", "scout", "system"]
Scope = Literal["project", "global", "all"]
VerdictKind = Literal["verified", "rejected", "deprecated"]
LinkKind = Literal["supersedes", "related", "supports", "elaborates", "contradicts"]
Rule = Literal["archive_folder", "pinned", "low_confidence", "aged_out", "citation", "ladder", "first_layer"]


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
    kept: bool = False  # it is in no file here, and `path` is where it was
    branch: str | None = None  # that a kept entry came from
    contradicted_by: list[Rival] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)  # `stale`, `kept` and `contradicted_by`, in words


@dataclass
class Entries:
    entries: list[Entry]


@dataclass(frozen=True)
class Link:
    kind: LinkKind
    direction: Literal["out", "in"]
    id: str
    title: str
    state: State
    made_by: str


@dataclass(frozen=True)
class Event:
    """A line of the audit trail."""

    at: str
    id: str
    action: str
    old: str | None
    new: str | None
    actor: str
    note: str | None
