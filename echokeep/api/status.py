"""The daemon's state, and what the doctor finds."""

from dataclasses import dataclass

from echokeep.api.jobs import JobInfo
from echokeep.api.messages import Request
from echokeep.api.projects import ProjectInfo
from echokeep.base.findings import Finding


@dataclass
class DaemonInfo:
    running: bool
    pid: int | None
    version: str
    healthy: bool
    problems: list[str]


@dataclass
class ModelInfo:
    name: str | None
    loaded: bool
    waiting: int
    error: str | None


@dataclass
class Status:
    daemon: DaemonInfo
    queue: dict[str, int]
    jobs: list[JobInfo]
    projects: list[ProjectInfo]
    model: ModelInfo
    findings: dict[str, int]


class GetStatus(Request[Status], operation="status"):
    pass


class RunOnce(Request[Status], operation="run.once"):
    paths: list[str]


@dataclass
class Findings:
    findings: list[Finding]


class Examine(Request[Findings], operation="doctor"):
    pass
