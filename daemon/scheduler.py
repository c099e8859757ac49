"""The schedule. Last runs are in the store, so a job that came due while the daemon was off runs at start."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta

from apscheduler.executors.pool import ThreadPoolExecutor
from apscheduler.schedulers.background import BackgroundScheduler
from apscheduler.triggers.base import BaseTrigger

from daemon.app import App
from echokeep.base.errors import EchokeepError
from echokeep.store import jobs as job_store
from echokeep.store import queue
from jobs.registry import Job, jobs

_CHECK_SECONDS = 5
_GIVE_WAY_SECONDS = 60
_RETRY = timedelta(minutes=5)
# Someone may write a huge number for never, and dates end with the year 9999.
_LONGEST_SECONDS = 100 * 365 * 86400


class _Every(BaseTrigger):  # type: ignore[misc]
    """An interval counted from now, so that any number of missed runs become one."""

    def __init__(self, interval: timedelta) -> None:
        self.interval = interval

    def get_next_fire_time(self, previous_fire_time: datetime | None, now: datetime) -> datetime:
        return now + self.interval


def _interval(job: Job, app: App) -> timedelta:
    return timedelta(seconds=min(job.every(app.settings), _LONGEST_SECONDS))


def due_at(job: Job, app: App, last: job_store.LastRun | None) -> datetime | None:
    """When a job is next due by its record; None if it runs only on request."""
    interval, now = _interval(job, app), app.clock()
    if not interval:
        return None
    # A last run in the future means that the clock was set back.
    return now if not last or last.error or last.at > now else max(last.at + interval, now)


class Scheduler:
    def __init__(self, app: App) -> None:
        self._app = app
        self._scheduler: BackgroundScheduler | None = None
        self._overdue: set[str] = set()
        self._failed: set[str] = set()
        self.wanted: set[str] = set()

    def next_run(self, name: str) -> str | None:
        scheduler = self._scheduler
        planned = scheduler and scheduler.get_job(name)
        return planned.next_run_time.isoformat(timespec="seconds") if planned else None

    def run(self, beat: Callable[[], None]) -> None:
        self._await_first_index(beat)
        # UTC has no winter time, so no run is skipped or doubled when the clocks change.
        scheduler = BackgroundScheduler(
            timezone=UTC,
            executors={"default": ThreadPoolExecutor(3)},
            job_defaults={"misfire_grace_time": None, "max_instances": 1},
        )
        scheduler.start()
        self._scheduler = scheduler
        try:
            while not self._app.stopping.is_set():
                if not scheduler._thread.is_alive():
                    raise RuntimeError("APScheduler's thread has died")
                beat()
                self._align(scheduler)
                self._app.stopping.wait(_CHECK_SECONDS)
        finally:
            self._scheduler = None
            scheduler.shutdown()

    def _await_first_index(self, beat: Callable[[], None]) -> None:
        """Jobs that are due at start should see what changed while the daemon was off."""
        with self._app.store.read() as db:
            waiting = {row.id for row in queue.observations(db, "pending", "claimed") if not row.attempts}
        while waiting and not self._app.stopping.wait(0.05):
            beat()
            with self._app.store.read() as db:
                waiting &= {row.id for row in queue.observations(db, "pending", "claimed")}

    def _align(self, scheduler: BackgroundScheduler) -> None:
        """Follow the settings and the wall clock. APScheduler's own timer stands still during a suspend."""
        now = self._app.clock()
        planned = {job.id: job for job in scheduler.get_jobs()}
        for job in jobs().values():
            interval, plan = _interval(job, self._app), planned.get(job.name)
            if not interval:
                if plan:
                    plan.remove()
            elif not plan or plan.trigger.interval != interval or plan.next_run_time > self._app.clock() + interval:
                with self._app.store.read() as db:
                    due = due_at(job, self._app, job_store.last_runs(db).get(job.name))
                if due and due <= self._app.clock():
                    self._overdue.add(job.name)
                scheduler.add_job(
                    self._run_job,
                    _Every(interval),
                    [job],
                    id=job.name,
                    next_run_time=due,
                    replace_existing=True,
                )
            elif job.name in self._failed:
                self._failed.discard(job.name)
                plan.modify(next_run_time=min(plan.next_run_time, now + _RETRY))
            elif job.name in self.wanted and not self._app.runner.locks[job.name].locked():
                self.wanted.discard(job.name)
                plan.modify(next_run_time=now)
            elif plan.next_run_time <= now:
                scheduler.wakeup()

    def _run_job(self, job: Job) -> None:
        routine = job.name not in self._overdue
        self._overdue.discard(job.name)
        # Somebody may be waiting for a first index, and nobody for this.
        self._app.worker.wait_for_bulk(_GIVE_WAY_SECONDS)
        try:
            self._app.runner.run(job, routine=routine)
        except EchokeepError:
            # The runner has logged it. A daily job should not wait a day for a passing fault.
            self._failed.add(job.name)
