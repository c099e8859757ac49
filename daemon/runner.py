"""Running one job: never twice at once, always recorded."""

import threading
import time

import structlog

from echokeep.context import Context
from echokeep.errors import explain
from echokeep.memory.propose import clean
from echokeep.store import jobs as job_store
from echokeep.store.jobs import LastRun
from jobs.kinds import Job, jobs

log = structlog.get_logger()


class JobRunner:
    def __init__(self, ctx: Context) -> None:
        self._ctx = ctx
        self.locks = {name: threading.Lock() for name in jobs()}

    def run(self, job: Job, *, dry_run: bool = False, routine: bool = False) -> dict[str, object]:
        """Raises `EchokeepError`. A `routine` run that changed nothing is logged at debug level only."""
        with self.locks[job.name]:
            started = time.monotonic()
            try:
                figures = job.run(self._ctx, dry_run=dry_run)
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
                    self._record(job, clean(str(problem)))
                raise problem from error
            # A sweep that a stop cut short is still due.
            if not dry_run and not self._ctx.stopping.is_set():
                self._record(job, None)
        duration_ms = round((time.monotonic() - started) * 1000, 1)
        logged = {name: value for name, value in figures.items() if not isinstance(value, list | dict)}
        say = log.debug if routine and not figures.get("changed") else log.info
        say("job.finished", job=job.name, duration_ms=duration_ms, dry_run=dry_run, **logged)
        return figures

    def _record(self, job: Job, error: str | None) -> None:
        with self._ctx.store.write(durable=False) as db:
            job_store.record(db, job.name, LastRun(self._ctx.clock(), error))
