"""The daemon process from start to stop."""

import os
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial

import structlog

from daemon.app import App, open_app
from daemon.dispatch import dispatch, operations
from daemon.embedding import run_embedding
from daemon.footprint import Trimmer, keep_one_heap, migrate_apart, tune_interpreter
from daemon.handling import AtWork
from daemon.logs import configure_logs
from daemon.mcp.shared_host import SharedHost
from daemon.notify import Notifier
from daemon.progress import now_and_then
from daemon.protocol import Progress, connect, exchange
from daemon.scheduler import Scheduler
from daemon.server import Server
from daemon.signals import Signals, exit_now
from daemon.threads import Loop, Supervised
from echokeep import __version__
from echokeep.api.messages import as_json, reply_to
from echokeep.api.status import RunOnce, Status
from echokeep.base.errors import EchokeepError, explain
from echokeep.base.home import Home
from echokeep.base.locks import FileLock
from echokeep.memory import projects
from echokeep.model.settings.daemon import Logs
from echokeep.search.triggers.library import Library
from echokeep.services.settings import load_settings
from echokeep.store import projects as project_store
from echokeep.store import queue
from jobs.registry import checks, handlers
from watchers.watcher import Watcher

log = structlog.get_logger()

_TICK_SECONDS = 5
# How long something may go without progress before the process gives up. The worker has its lease and the grace.
_THREAD_SECONDS = 660
_GRACE_SECONDS = 60
_JOB_SECONDS = 3600


class _StopAsked(Exception):
    """A signal came before the daemon had started."""


@contextmanager
def sole_daemon(home: Home, stop_asked: Callable[[], bool] = lambda: False) -> Iterator[None]:
    """Hold both of the home's locks. A command that has the store open is waited for."""
    home.create()
    running, writing = FileLock(home.daemon_lock), FileLock(home.write_lock)
    if not running.acquire(timeout=0.2):
        raise EchokeepError(
            "ALREADY_RUNNING",
            "a daemon is already running in this home",
            fix="Use `echokeep project add` to give it a project, or stop it first.",
            path=home.data_dir,
        )
    try:
        while not writing.acquire(timeout=0.1):
            if stop_asked():
                raise _StopAsked
        yield
    finally:
        writing.release()
        running.release()


def run_once(home: Home, paths: list[str], progress: Progress, *, log_to_stderr: bool) -> Status:
    """Do one round of everything, in the running daemon if there is one."""
    request = RunOnce(paths=paths)
    if connection := connect(home.socket):
        return reply_to(request, exchange(connection, request.operation, as_json(request), progress))
    with sole_daemon(home), open_app(home, to_stderr=log_to_stderr) as app:
        if log_to_stderr:
            progress = now_and_then(
                lambda step, done, total: log.info("run.progress", step=step, done=done, total=total)
            )
        signal.signal(signal.SIGTERM, lambda *_: app.stopping.set())
        reply = dispatch(app, request.operation, as_json(request), progress)
        if app.stopping.is_set():
            raise EchokeepError("DAEMON_STOPPED", "stopped before the round was done", fix="Run the command again.")
        return reply_to(request, reply)


def run_daemon(home: Home, paths: list[str]) -> None:
    keep_one_heap()
    migrate_apart(home)
    signals, notifier = Signals(), Notifier()
    with suppress(_StopAsked), sole_daemon(home, lambda: signals.stop_asked):
        # A service has no terminal, so even settings that cannot be read must leave a line in the log.
        configure_logs(home, Logs(), to_stderr=True)
        try:
            with open_app(home, to_stderr=True) as app:
                for path in paths:
                    projects.add(app, path)
                Daemon(app, signals, notifier).run()
        except Exception as error:
            problem = explain(error)
            log.error("daemon.failed", **problem.as_json(), exc_info=problem.code == "INTERNAL_ERROR")
            raise
        log.info("daemon.stopped")


class Daemon:
    def __init__(self, app: App, signals: Signals, notifier: Notifier) -> None:
        # Loaded now, since whatever is loaded during a large parse pins its memory.
        for table in (operations, handlers, checks):
            table()
        tune_interpreter()
        self._app, self._signals, self._notifier = app, signals, notifier
        # Made before any thread runs: two threads that both came first would each get their own locks.
        self._runner = app.runner
        self._was_stuck = False
        self._watcher, scheduler, self._server = Watcher(app), Scheduler(app), Server(app)
        loops: dict[str, Loop] = {
            "watcher": self._watcher.run,
            "server": self._server.run,
            "worker": app.worker.run,
            "scheduler": scheduler.run,
            "embedder": partial(run_embedding, app),
        }
        self._threads = {name: Supervised(name, loop, app.stopping) for name, loop in loops.items()}
        app.running, app.problems, app.run_soon = True, self.problems, scheduler.wanted.add
        app.replan_watches, app.next_run = self._watcher.replan, scheduler.next_run

    def run(self) -> None:
        """Return once a signal has said to stop and every thread has."""
        tick = min(_TICK_SECONDS, (self._notifier.watchdog_seconds or float("inf")) / 3)
        trimmer = Trimmer(self._app.store)
        try:
            self._start()
            while not self._signals.stop_asked:
                self._check_health()
                if self._signals.wait(tick) == signal.SIGHUP:
                    self._reload()
                Library.of(self._app).drop_if_idle()
                trimmer.tick()
        finally:
            self._stop()

    def _start(self) -> None:
        watcher, *others = self._threads.values()
        watcher.thread.start()
        # The first rescan comes first, so that an early request is told what is still pending.
        while not self._watcher.ready.wait(0.05) and not self.problems():
            if self._signals.stop_asked:
                return
        for supervised in others:
            supervised.thread.start()
        with self._app.store.read() as db:
            log.info("daemon.ready", version=__version__, pid=os.getpid(), projects=project_store.count(db))
        self._notifier.ready()
        self._app.shared(SharedHost, self._app.home).renew_openings()

    def _stuck_threads(self) -> list[str]:
        worker_seconds = self._app.settings.queue.lease_seconds + _GRACE_SECONDS
        return [
            name
            for name, thread in self._threads.items()
            if not self._app.stopping.is_set()
            and thread.is_stuck(worker_seconds if name == "worker" else _THREAD_SECONDS)
        ]

    def problems(self, *, but: str = "") -> list[str]:
        errors = {name: thread.error for name, thread in self._threads.items() if name != but}
        return [
            *(f"the {name} is failing: {error}" for name, error in errors.items() if error),
            *(f"the {name} makes no progress" for name in self._stuck_threads()),
            *(f"the job {name} does not end" for name in self._runner.running_for(_JOB_SECONDS)),
        ]

    def _check_health(self) -> None:
        threads, jobs = self._stuck_threads(), self._runner.running_for(_JOB_SECONDS)
        # Twice in a row: just after Ctrl-Z and `fg`, every thread looks stuck.
        if (threads or jobs) and self._was_stuck:
            exit_now(1, lambda: self._blame(threads, jobs))
        self._was_stuck = bool(threads or jobs)
        # Search does without the embedder, so its failing is no reason to be killed.
        self._notifier.health(self.problems(but="embedder"))

    def _blame(self, threads: list[str], jobs: list[str]) -> None:
        """Leave the cause where `doctor` finds it, and keep the next process off the file that this one hung on."""
        app = self._app
        log.error("daemon.stuck", threads=threads, jobs=jobs)
        for name in jobs:
            self._runner.record_failure(name, "it did not end, and the daemon was restarted")
        if "worker" in threads and (hung := app.shared(AtWork).longest):
            settings, now = app.settings.queue, app.clock().timestamp()
            with app.store.write() as db:
                # Its lease may have ended by now, which gave the observation back under a new id.
                queue.recover(app.store, now=now, everything=True)
                for row in queue.observations(db, "pending"):
                    if row.hint == hung.hint and (mine := queue.claim(app.store, settings, now=now, only=row.id)):
                        last_try = replace(mine, attempts=settings.attempts - 1)
                        queue.fail(app.store, last_try, "its handler did not return", settings, now=now)

    def _reload(self) -> None:
        app = self._app
        self._notifier.reloading()
        try:
            app.settings = load_settings(app.home.config)
        except EchokeepError as error:
            log.error("settings.rejected", **error.as_json())
        else:
            configure_logs(app.home, app.settings.logs, to_stderr=True)
            app.replan_watches()
            app.store.texts_changed.set()
            log.info("settings.reloaded")
        self._notifier.ready()

    def _stop(self) -> None:
        app = self._app
        self._notifier.stopping()
        app.stopping.set()
        self._signals.start_deadline()
        self._watcher.wake()
        self._server.wake()
        for supervised in self._threads.values():
            while supervised.thread.is_alive():
                # Again and again: a loop may clear its event just after it was set.
                app.store.queue_changed.set()
                app.store.texts_changed.set()
                supervised.thread.join(0.1)
        self._server.close()
