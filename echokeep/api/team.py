"""Sharing through a team's server."""

from dataclasses import dataclass

from echokeep.api.messages import Request


@dataclass
class Initialised:
    server: str | None
    installed: bool


class InitialiseTeam(Request[Initialised], operation="team.init"):
    url: str


@dataclass
class SharedProject:
    path: str
    name: str
    entries: int
    pending: int
    dead: int
    conflicts: int
    last_sync: str | None
    error: dict[str, str | None] | None


@dataclass
class TeamStatus:
    server: str | None
    projects: list[SharedProject]


class GetTeamStatus(Request[TeamStatus], operation="team.status"):
    project: str | None = None


@dataclass
class Synced:
    pushed: int
    pulled: int
    requeued: int
    projects: list[SharedProject]


class SyncTeam(Request[Synced], operation="team.sync"):
    project: str | None = None


class RepairTeam(Request[Synced], operation="team.repair"):
    project: str | None = None


class EnableSharing(Request[Synced], operation="team.enable"):
    project: str
    name: str | None = None


@dataclass
class Disabled:
    path: str
    name: str
    unsent: int


class DisableSharing(Request[Disabled], operation="team.disable"):
    project: str


@dataclass
class Access:
    name: str
    roles: list[str]


class Grant(Request[Access], operation="team.grant"):
    project: str
    role: str
    name: str | None = None


class Revoke(Request[Access], operation="team.revoke"):
    project: str
    role: str
    name: str | None = None
