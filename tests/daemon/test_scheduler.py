import threading
import time
from datetime import UTC, datetime, timedelta

import pytest

from daemon import runner, scheduler
from echokeep.base.errors import EchokeepError
from echokeep.store import jobs as job_store
from jobs.registry import Job
from tests.support.sandbox import wait_until

HOUR = timedelta(hours=1)


class Rig:
    """The real scheduler and APScheduler on the injected clock, with one job."""

    def __init__(self, app):
        self.app, self.runs, self.beats, self.seconds = app, [], 0, 3600
        self.work = lambda: None
        self.job = Job("probe", self._run, lambda settings: self.seconds)
        self.thread = None

    def _run(self, ctx, *, dry_run):
        self.runs.append(ctx.clock())
        self.work()
        return {}

    def _beat(self):
        self.beats += 1

    def start(self):
        self.app.stopping.clear()
        self.scheduler = scheduler.Scheduler(self.app)
        self.thread = threading.Thread(target=self.scheduler.run, args=(self._beat,))
        self.thread.start()

    def stop(self):
        self.app.stopping.set()
        if self.thread:
            self.thread.join()

    def last(self):
        with self.app.store.read() as db:
            return job_store.last_runs(db).get("probe")

    def expect(self, runs, next_in):
        """Wait for this state, and see that it lasts."""
        due = next_in and (self.app.clock() + next_in).isoformat(timespec="seconds")
        wait_until(lambda: len(self.runs) >= runs and self.scheduler.next_run("probe") == due)
        beats = self.beats
        wait_until(lambda: self.beats > beats + 10)
        assert (len(self.runs), self.scheduler.next_run("probe")) == (runs, due)


@pytest.fixture
def rig(app, clock, monkeypatch):
    class Injected(datetime):
        @classmethod
        def now(cls, tz=None):
            return clock().astimezone(tz)

    rig = Rig(app)
    # APScheduler's timer does not follow this clock, just as it does not follow a suspend.
    monkeypatch.setattr("apscheduler.schedulers.base.datetime", Injected)
    monkeypatch.setattr(scheduler, "_CHECK_SECONDS", 0.005)
    for module in (scheduler, runner):
        monkeypatch.setattr(module, "jobs", lambda: {"probe": rig.job})
    yield rig
    rig.stop()


def test_job_that_came_due_while_the_daemon_was_off_runs_once(rig, clock):
    rig.start()
    rig.expect(1, HOUR)
    rig.stop()
    clock.advance(days=30)
    rig.start()
    rig.expect(2, HOUR)


def test_restart_keeps_a_job_to_its_time(rig, clock):
    rig.start()
    rig.expect(1, HOUR)
    rig.stop()
    clock.advance(minutes=20)
    rig.start()
    rig.expect(1, timedelta(minutes=40))


@pytest.mark.parametrize("jump", [timedelta(days=9), timedelta(days=-400)], ids=["asleep", "set back"])
def test_job_runs_once_after_the_clock_jumps_and_then_on_time(rig, clock, jump):
    rig.start()
    rig.expect(1, HOUR)
    clock.now += jump
    rig.expect(2, HOUR)
    clock.now += HOUR
    rig.expect(3, HOUR)


def test_winter_time_neither_skips_nor_doubles_a_run(rig, clock):
    try:
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3")
            time.tzset()
            clock.now = datetime(2026, 10, 24, 23, 30, tzinfo=UTC)
            rig.start()
            for runs in range(1, 5):
                rig.expect(runs, HOUR)
                clock.now += HOUR * (runs < 4)
            assert [f"{run.astimezone():%H:%M}" for run in rig.runs] == ["01:30", "02:30", "02:30", "03:30"]
    finally:
        time.tzset()


def test_job_never_overlaps_itself(rig, app, clock):
    release = threading.Event()
    rig.work = release.wait
    rig.start()
    by_hand = threading.Thread(target=lambda: app.runner.run(rig.job))
    try:
        rig.expect(1, HOUR)
        by_hand.start()
        clock.advance(hours=2)
        rig.expect(1, HOUR)
    finally:
        release.set()
    by_hand.join()
    rig.expect(2, HOUR)


def test_failed_job_is_recorded_and_tried_again_soon(rig, clock):
    rig.work = lambda: 1 / 0
    rig.start()
    rig.expect(1, timedelta(minutes=5))
    assert "ZeroDivisionError" in rig.last().error
    rig.work = lambda: None
    clock.advance(minutes=5)
    rig.expect(2, HOUR)
    wait_until(lambda: rig.last().error is None)


def test_schedule_follows_the_settings(rig):
    rig.start()
    rig.expect(1, HOUR)
    for rig.seconds, next_in in ((60, timedelta(minutes=1)), (0, None), (1e300, timedelta(days=36500))):
        rig.expect(1, next_in)


def test_job_cut_short_by_a_stop_is_still_due_and_is_no_success(rig, app):
    rig.work = app.stopping.set
    with pytest.raises(EchokeepError) as raised:
        app.runner.run(rig.job)
    assert (raised.value.code, rig.last()) == ("DAEMON_STOPPED", None)


def test_store_that_cannot_be_written_does_not_hide_why_a_job_failed(rig, app):
    with app.store.exclusive() as db:
        db.execute("PRAGMA query_only = ON")
    rig.work = lambda: 1 / 0
    with pytest.raises(EchokeepError, match="ZeroDivisionError"):
        app.runner.run(rig.job)
