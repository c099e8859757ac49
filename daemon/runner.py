"""Running one job: never twice at once, always recorded."""

import threading
import time
from contextlib import suppress

import structlog

from echokeep.base.errors import EchokeepError, explain
from echokeep.memory.context import Context
from echokeep.model.propose import clean
from echokeep.store import jobs as job_store
from echokeep.store.jobs import LastRun
from jobs.registry import Job, jobs

log = structlog.get_logger()


class JobRunner:
    def __init__(self, ctx: Context) -> None:
        self._ctx = ctx
        self.locks = {name: threading.Lock() for name in jobs()}
        self._started: dict[str, float] = {}

    def run(self, job: Job, *, dry_run: bool = False, routine: bool = False) -> dict[str, object]:
        """Raises `EchokeepError`. A `routine` run that changed nothing is logged at debug level only."""
        with self.locks[job.name]:
            started = self._started[job.name] = time.monotonic()
            try:
                figures = self._attempt(job, dry_run=dry_run)
            finally:
                del self._started[job.name]
        if figures is None:
            raise EchokeepError("DAEMON_STOPPED", f"the job {job.name} was cut short by a stop", fix="Run it again.")
        logged: dict[str, object] = {"job": job.name, "dry_run": dry_run}
        logged |= {name: value for name, value in figures.items() if not isinstance(value, list | dict)}
        logged["duration_ms"] = round((time.monotonic() - started) * 1000, 1)
        if routine and not figures.get("changed"):
            log.debug("job.finished", **logged)
        else:
            log.info("job.finished", **logged)
        return figures

    def _attempt(self, job: Job, *, dry_run: bool) -> dict[str, object] | None:
        """None if a stop came in between. Nothing is recorded then, so the job is still due."""
        stopping = self._ctx.stopping
        try:
            figures = None if stopping.is_set() else job.run(self._ctx, dry_run=dry_run)
            if stopping.is_set():
                return None
            if not dry_run:
                self._record(job.name, None)
        except Exception as error:
            problem = explain(error)
            log.error(
                "job.failed",
                job=job.name,
                code=problem.code,
                error=str(problem),
                exc_info=problem.code == "INTERNAL_ERROR",
            )
            if not dry_run:
                self.record_failure(job.name, str(problem))
            raise problem from error
        return figures

    def running_for(self, seconds: float) -> list[str]:
        return [name for name, started in self._started.copy().items() if time.monotonic() - started > seconds]

    def record_failure(self, name: str, error: str) -> None:
        # A store that cannot be written is most likely the cause, which the log has and this must not replace.
        with suppress(Exception):
            self._record(name, clean(error))

    def _record(self, name: str, error: str | None) -> None:
        with self._ctx.store.write(durable=False) as db:
            job_store.record(db, name, LastRun(self._ctx.clock(), error))
