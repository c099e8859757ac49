"""The scheduled jobs, and ageing on request."""

from dataclasses import dataclass
from typing import TypedDict

from echokeep.api.entries import Layer
from echokeep.api.messages import Request


@dataclass
class JobInfo:
    name: str
    description: str
    every_seconds: float
    last_run: str | None
    next_run: str | None
    last_error: str | None


@dataclass
class Jobs:
    jobs: list[JobInfo]


class ListJobs(Request[Jobs], operation="job.list"):
    pass


class RunJob(Request[dict[str, object]], operation="job.run"):
    """The reply has `job`, `dry_run` and whatever figures that job reports."""

    name: str
    dry_run: bool = False


# Not a dataclass, since `from` cannot be a field's name.
Transition = TypedDict("Transition", {"id": str, "from": Layer, "to": Layer, "rule": str})


@dataclass
class Collected:
    examined: int
    decayed: int
    transitions: list[Transition]
    dry_run: bool


class Collect(Request[Collected], operation="gc"):
    only: str | None = None
    dry_run: bool = False
