"""Seeing claimed observations through: read each with no lock held, then store and confirm many at once."""

import threading
import time
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

import structlog

from echokeep.base.errors import BadFile, explain
from echokeep.base.files import stamp
from echokeep.base.findings import Finding
from echokeep.memory.context import Context
from echokeep.memory.projects import is_available
from echokeep.store import files, findings, projects, queue
from echokeep.store.db import NEW_KEYWORDS, Db
from echokeep.store.projects import GLOBAL, Project
from echokeep.store.queue import Observation
from jobs.registry import Commit, Outcome, background_kinds, handlers
from watchers.rescan import rescan

log = structlog.get_logger()

# A commit rewrites most pages of the indexes, so a transaction goes on for as long as nobody waits for the writer.
_SHORTEST_SECONDS, _LONGEST_SECONDS = 0.03, 2
# New words go into the index this often. More often would make more segments to merge.
_KEYWORDS_SECONDS = 0.1
# What has been read is stored after this long, however much is still to be read.
_READING_SECONDS = 2


@dataclass(frozen=True, slots=True)
class _Read:
    observation: Observation
    project: Project | None
    stamp: str | None
    commit: Commit | None  # None if its project is away
    seconds: float  # spent on it so far


class AtWork:
    """The observation whose handler each thread is in, so that a hang is blamed on one file of a batch."""

    def __init__(self) -> None:
        self._by_thread: dict[int, Observation] = {}

    @contextmanager
    def on(self, observation: Observation) -> Iterator[None]:
        self._by_thread[threading.get_ident()] = observation
        try:
            yield
        finally:
            del self._by_thread[threading.get_ident()]

    @property
    def longest(self) -> Observation | None:
        return next(iter(self._by_thread.copy().values()), None)


def handle(ctx: Context, claimed: Sequence[Observation]) -> None:
    """Each is confirmed or has failed when this returns, unless the process is stopping."""
    with ctx.store.read() as db:
        owners = {pk: projects.by_id(db, pk) for pk in {observation.project_id for observation in claimed}}
    present = {GLOBAL, *(pk for pk, project in owners.items() if project and is_available(project))}
    waiting: deque[_Read] = deque()
    since = time.monotonic()
    for observation in claimed:
        project = owners[observation.project_id]
        try:
            away = observation.project_id not in present
            waiting.append(_Read(observation, project, None, None, 0) if away else _read(ctx, project, observation))
        except Exception as error:
            _fail(ctx, observation, error)
        if observation is claimed[-1] or time.monotonic() - since > _READING_SECONDS:
            while waiting:
                _store_some(ctx, waiting)
                if ctx.stopping.is_set():
                    return
            since = time.monotonic()


def _read(ctx: Context, project: Project | None, observation: Observation) -> _Read:
    started = time.monotonic()
    # Stamped before it is read, so that a write in between shows as a change.
    seen = stamp(observation.path)
    try:
        with ctx.shared(AtWork).on(observation):
            commit = handlers()[observation.kind].prepare(ctx, project, observation)
    except BadFile as error:
        outcome = Outcome([Finding.of(error)])
        return _Read(observation, project, seen, lambda db: outcome, time.monotonic() - started)
    return _Read(observation, project, seen, commit, time.monotonic() - started)


def _store_some(ctx: Context, waiting: deque[_Read]) -> None:
    """One transaction. It takes from `waiting` until another writer wants its turn."""
    taken: dict[int, Observation] = {}
    done: list[tuple[_Read, Outcome]] = []
    background = waiting[0].observation.kind in background_kinds()
    try:
        with ctx.store.write(durable=not background) as db, db.gathering():
            started = time.monotonic()
            # A claim ends with its lease, and when its project is removed.
            mine = queue.still_claimed(db, [read.observation.id for read in waiting])
            finished = started
            while waiting:
                read = waiting.popleft()
                if read.observation.id not in mine:
                    log.debug("observation.reclaimed", path=read.observation.path)
                    continue
                taken[read.observation.id] = read.observation
                begun = time.monotonic()
                with ctx.shared(AtWork).on(read.observation):
                    outcome = read.commit(db) if read.commit else None
                now = time.monotonic()
                read = replace(read, seconds=read.seconds + now - begun)
                if outcome and outcome.rest:
                    waiting.appendleft(replace(read, commit=outcome.rest))
                else:
                    _confirm(ctx, db, read, outcome)
                    done += [(read, outcome)] if outcome else []
                # So that little is left to do once somebody waits.
                if now - finished > _KEYWORDS_SECONDS:
                    db.finish(NEW_KEYWORDS)
                    finished = now = time.monotonic()
                if ctx.stopping.is_set() or now - started > (
                    _SHORTEST_SECONDS if ctx.store.awaited else _LONGEST_SECONDS
                ):
                    break
            queue.trim_confirmed(db, ctx.settings.queue)
    except Exception as error:
        if not taken:
            taken = {waiting[0].observation.id: waiting[0].observation} if waiting else {}
        if waiting and waiting[0].observation.id in taken:
            waiting.popleft()
        for observation in taken.values():
            # Each is tried alone, so that only the one at fault fails.
            if len(taken) > 1:
                handle(ctx, [observation])
            else:
                _fail(ctx, observation, error)
        return
    if waiting:
        ctx.store.let_others_write()
    if not background:
        ctx.store.texts_changed.set()
    for read, outcome in done:
        _announce(ctx, read, outcome, background)


def _confirm(ctx: Context, db: Db, read: _Read, outcome: Outcome | None) -> None:
    observation, now = read.observation, ctx.clock().timestamp()
    queue.confirm(db, observation, now=now)
    if not outcome:
        return
    files.record(db, observation.hint, None if outcome.unwatched else read.stamp, outcome.memo, at=ctx.timestamp())
    findings.replace(db, f"{observation.kind}:{observation.path}", outcome.findings, project_id=observation.project_id)
    if outcome.look_again:
        queue.enqueue(ctx.store, [observation.hint], due=now + ctx.settings.watch.settle_seconds, settled=True)
    if outcome.more:
        queue.enqueue(ctx.store, [observation.hint], due=now)


def _announce(ctx: Context, read: _Read, outcome: Outcome, background: bool) -> None:
    (log.debug if background else log.info)(
        "observation.confirmed",
        kind=read.observation.kind,
        path=read.observation.path,
        project=read.project and str(read.project.path),
        duration_ms=round(read.seconds * 1000, 1),
        **outcome.log,
    )
    if outcome.rescan:
        try:
            rescan(ctx, [read.observation.project_id])
        except Exception as error:
            _fail(ctx, read.observation, error)


def _fail(ctx: Context, observation: Observation, error: Exception) -> None:
    if isinstance(error, queue.ClaimLost):
        log.debug("observation.reclaimed", path=observation.path)
        return
    problem = explain(error)
    details = {"kind": observation.kind, "path": observation.path, "code": problem.code, "error": str(problem)}
    log.warning("observation.failed", **details, exc_info=problem.code == "INTERNAL_ERROR")
    # A full disk or a locked store is no fault of this file: it waits, and uses up no attempts.
    if problem.code in ("DISK_FULL", "STORE_LOCKED"):
        raise error
    if queue.fail(ctx.store, observation, str(problem), ctx.settings.queue, now=ctx.clock().timestamp()):
        log.error("observation.dead", **details)
