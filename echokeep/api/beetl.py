"""The beetl global layer, and blame."""

from dataclasses import dataclass, field
from typing import Literal

from echokeep.api.messages import Request
from echokeep.base.findings import Finding

Condition = Literal["current", "stale", "absent", "purged", "corrupt"]


@dataclass
class MirrorStatus:
    """Its keys are spelled as in beetl's own files."""

    project: str
    enabled: bool
    added: bool  # by this user, without which the flag counts for nothing
    slug: str
    mirror: Condition
    mirrorPath: str
    sessions: int  # in the mirror
    lastSyncAt: str | None
    lastSyncError: str | None
    warnings: list[Finding]


@dataclass
class Repaired:
    repaired: bool = False
    backup: str | None = None
    restored: list[str] = field(default_factory=list)  # slugs
    warnings: list[Finding] = field(default_factory=list)


@dataclass
class Tally:
    name: str
    count: int
    projects: list[str]  # slugs


@dataclass
class Rollup:
    slug: str
    path: str
    sessions: int
    open: int
    finished: int
    refixCount: int
    topCategory: str | None


@dataclass
class Report:
    """Its keys are spelled as in beetl's own report."""

    categories: list[Tally]
    types: list[Tally]
    surfaces: list[Tally]
    refixCount: int
    projects: list[Rollup]
    warnings: list[Finding]


@dataclass(frozen=True)
class Change:
    path: str
    change: Literal["edited", "missing"]
    recorded: str | None
    current: str | None


@dataclass
class Figures:
    name: str
    sessions: int
    open: int
    finished: int
    refixes: int  # its sessions that fix an earlier one again
    refixed: int  # its sessions that a later one had to fix again
    ids: list[str]


@dataclass
class Step:
    id: str
    refixOf: str | None
    # None, and no authors, for a session that is named but not there.
    title: str | None
    status: str | None
    authors: tuple[str, ...]


@dataclass
class Blame:
    sessions: int
    unattributed: int
    authors: list[Figures]
    agents: list[Figures]
    chains: list[list[Step]]
    warnings: list[Finding]


class ShowMirror(Request[MirrorStatus], operation="global.status"):
    project: str


class SyncMirror(Request[MirrorStatus], operation="global.sync"):
    project: str


class EnableMirror(Request[MirrorStatus], operation="global.enable"):
    project: str


class InitMirror(Request[MirrorStatus], operation="global.init"):
    project: str
    enabled: bool | None = None


@dataclass
class Purged(MirrorStatus):
    purged: bool  # whether there was anything to delete


class PurgeMirror(Request[Purged], operation="global.purge"):
    project: str


class DisableMirror(Request[Purged], operation="global.disable"):
    project: str
    keep_data: bool = False


class RepairRegistry(Request[Repaired], operation="global.repair"):
    pass


class ReportMirrors(Request[Report], operation="global.report"):
    pass


@dataclass
class Accepted:
    id: str
    changes: list[Change]
    reason: str
    actor: str
    warnings: list[Finding]


class AcceptSession(Request[Accepted], operation="global.accept"):
    project: str
    session: str
    reason: str
    preview: bool = False
    shown: list[Change] | None = None


class ShowBlame(Request[Blame], operation="blame"):
    project: str
    everywhere: bool = False
