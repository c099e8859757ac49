"""The queue worker: claim an observation, run its handler, confirm it."""

import threading
import time
from collections.abc import Callable

import structlog

from daemon.protocol import Progress
from echokeep.base.errors import BadFile, explain
from echokeep.base.files import stamp
from echokeep.base.findings import Finding
from echokeep.memory.context import Context
from echokeep.memory.projects import is_available
from echokeep.store import files, findings, projects, queue
from echokeep.store.projects import GLOBAL, Project
from echokeep.store.queue import Observation
from jobs.registry import Commit, Outcome, background_kinds, handlers
from watchers.rescan import rescan

log = structlog.get_logger()

_IDLE_SECONDS = 10
# One observation leads to a few more at most. Past this, files are changing as fast as they are read.
_DRAIN_ROUNDS = 10


class Worker:
    def __init__(self, ctx: Context) -> None:
        self._ctx = ctx
        # A request that waits for a file handles it in its own thread, one at a time with the loop.
        self._handling = threading.RLock()

    def _now(self) -> float:
        return self._ctx.clock().timestamp()

    def recover(self) -> None:
        """Nothing is being handled, so every claim is left from a crash."""
        with self._handling:
            if recovered := queue.recover(self._ctx.store, now=self._now(), everything=True):
                log.info("queue.recovered", observations=recovered)

    def run(self, beat: Callable[[], None]) -> None:
        store = self._ctx.store
        self.recover()
        while not self._ctx.stopping.is_set():
            beat()
            store.queue_changed.clear()
            with store.read() as db:
                due = queue.next_due(db)
            if due is None or not self.step():
                store.queue_changed.wait(_IDLE_SECONDS if due is None else min(due - self._now(), _IDLE_SECONDS))

    def drain(self, wanted: Callable[[Observation], bool], progress: Progress) -> None:
        """Handle the wanted observations, and those that they lead to. Ones in backoff are left to wait."""
        for _ in range(_DRAIN_ROUNDS):
            with self._handling, self._ctx.store.read() as db:
                pending = filter(wanted, queue.observations(db, "pending"))
                rows = [row for row in pending if not row.attempts or row.not_before <= self._now()]
            if not rows:
                return
            fresh = [row for row in rows if not row.settled]
            if not fresh:
                self._ctx.stopping.wait(self._ctx.settings.watch.settle_seconds)
            for done, row in enumerate(fresh or rows):
                if self._ctx.stopping.is_set():
                    return
                progress("Indexing", done, len(fresh or rows))
                self.step(only=row.id)

    def drain_background(self, after_step: Callable[[], None] = lambda: None) -> None:
        """Take background observations, step by step, until none is due."""
        while not self._ctx.stopping.is_set():
            with self._handling, self._ctx.store.read() as db:
                pending = [row for row in queue.observations(db, "pending") if row.kind in background_kinds()]
            due = [row for row in pending if not row.attempts or row.not_before <= self._now()]
            if not due:
                return
            for row in due:
                if not self._ctx.stopping.is_set() and self.step(only=row.id):
                    after_step()

    def step(self, only: int | None = None) -> bool:
        """Handle one observation. False if none is due."""
        ctx = self._ctx
        with self._handling:
            observation = queue.claim(
                ctx.store, ctx.settings.queue, now=self._now(), only=only, last=background_kinds()
            )
            if not observation:
                return False
            try:
                self._handle(observation)
            except queue.ClaimLost:
                log.debug("observation.reclaimed", path=observation.path)
            except Exception as error:
                self._fail(observation, error)
        if observation.kind in background_kinds():
            ctx.requests.give_way()
        return True

    def _handle(self, observation: Observation) -> None:
        ctx, started = self._ctx, time.monotonic()
        with ctx.store.read() as db:
            project = projects.by_id(db, observation.project_id)
        if observation.project_id != GLOBAL and not (project and is_available(project)):
            with ctx.store.write(durable=False) as db:
                queue.confirm(db, observation, ctx.settings.queue, now=self._now())
            return
        # Stamped before it is read, so that a write in between shows as a change.
        seen = stamp(observation.path)
        commit = self._prepare(project, observation)
        background = observation.kind in background_kinds()
        with ctx.store.write(durable=not background) as db:
            outcome = commit(db)
            files.record(db, observation.hint, None if outcome.unwatched else seen, outcome.memo, at=ctx.timestamp())
            owner = f"{observation.kind}:{observation.path}"
            findings.replace(db, owner, outcome.findings, project_id=observation.project_id)
            queue.confirm(db, observation, ctx.settings.queue, now=self._now())
            if outcome.look_again:
                due = self._now() + ctx.settings.watch.settle_seconds
                queue.enqueue(ctx.store, [observation.hint], due=due, settled=True)
            if outcome.more:
                queue.enqueue(ctx.store, [observation.hint], due=self._now())
        if not background:
            ctx.store.texts_changed.set()
        (log.debug if background else log.info)(
            "observation.confirmed",
            kind=observation.kind,
            path=observation.path,
            project=project and str(project.path),
            duration_ms=round((time.monotonic() - started) * 1000, 1),
            **outcome.log,
        )
        if outcome.rescan:
            rescan(ctx, [observation.project_id])

    def _prepare(self, project: Project | None, observation: Observation) -> Commit:
        try:
            return handlers()[observation.kind].prepare(self._ctx, project, observation)
        except BadFile as error:
            outcome = Outcome([Finding.of(error)])
            return lambda db: outcome

    def _fail(self, observation: Observation, error: Exception) -> None:
        ctx, problem = self._ctx, explain(error)
        details = {
            "kind": observation.kind,
            "path": observation.path,
            "code": problem.code,
            "error": str(problem),
        }
        log.warning("observation.failed", **details, exc_info=problem.code == "INTERNAL_ERROR")
        # A full disk or a locked store is no fault of this file: it waits, and uses up no attempts.
        if problem.code in ("DISK_FULL", "STORE_LOCKED"):
            raise error
        if queue.fail(ctx.store, observation, str(problem), ctx.settings.queue, now=self._now()):
            log.error("observation.dead", **details)
