"""The three kinds of work: a queue handler, a scheduled job and a doctor check."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Protocol

from echokeep.base.discovery import collect
from echokeep.base.findings import Finding
from echokeep.memory.context import Context
from echokeep.model.settings import Settings
from echokeep.store.db import Db
from echokeep.store.projects import Project
from echokeep.store.queue import Observation


@dataclass
class Outcome:
    """What came of an observation. It is stored in the transaction that confirms it."""

    findings: Sequence[Finding] = ()  # replace the file's earlier ones
    memo: object = None  # JSON for the next read of this file; see `echokeep.store.files.memo`
    look_again: bool = False  # enqueue a settled observation of the same path
    more: bool = False  # only a part of the file was read: enqueue it again, behind whatever else waits
    unwatched: bool = False  # no source leads to this file any more, though it may still exist
    rescan: bool = False  # rescan the project once this has committed
    rest: "Commit | None" = None  # only a part was written; this writes the next, and its outcome replaces this one
    log: dict[str, object] = field(default_factory=dict)


Commit = Callable[[Db], Outcome]


@dataclass(frozen=True)
class Handler:
    """`prepare` reads and parses with no lock held, and returns the step that writes to the store.

    It gets None for a project in the global scope. Raising `BadFile` records a finding and leaves the store
    alone; any other exception is retried with backoff. Its own changes to files must be idempotent.
    """

    kind: str
    prepare: Callable[[Context, Project | None, Observation], Commit]
    # Bulk work in short steps. It goes last, gives way to requests, and `catch_up` does not wait for it.
    background: bool = False
    # `prepare` depends on no other file's commit, so many can be prepared before the first is committed.
    independent: bool = False
    # Told of observations that it will soon be asked to prepare.
    read_ahead: Callable[[Context, Sequence[Observation]], None] = lambda ctx, observations: None


class JobFunction(Protocol):
    def __call__(self, ctx: Context, *, dry_run: bool) -> dict[str, object]:
        """Do the work, and return figures for the log and for `job run`."""


@dataclass(frozen=True)
class Job:
    name: str
    run: JobFunction  # its docstring's first line is shown by `job list`
    every: Callable[[Settings], float]  # seconds; 0 for only on request


Check = Callable[[Context], Iterable[Finding]]


@cache
def handlers() -> dict[str, Handler]:
    return {handler.kind: handler for handler in collect("jobs", "HANDLERS")}


@cache
def background_kinds() -> frozenset[str]:
    return frozenset(kind for kind, handler in handlers().items() if handler.background)


@cache
def independent_kinds() -> frozenset[str]:
    return frozenset(kind for kind, handler in handlers().items() if handler.independent)


@cache
def jobs() -> dict[str, Job]:
    # The doctor goes last, so that it sees what the others found.
    return {job.name: job for job in sorted(collect("jobs", "JOBS"), key=lambda job: job.name == "doctor")}


@cache
def checks() -> list[Check]:
    return collect("jobs.checks", "CHECKS")
