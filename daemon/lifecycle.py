"""The daemon process from start to stop."""

import os
import queue
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import structlog

from daemon.app import App, open_app
from daemon.dispatch import dispatch, operations
from daemon.embedding import run_embedding
from daemon.footprint import release_memory
from daemon.logs import configure_logs
from daemon.protocol import Progress, connect, exchange
from daemon.scheduler import Scheduler
from daemon.server import Server
from daemon.threads import Loop, Supervised
from echokeep import __version__, projects
from echokeep.errors import EchokeepError
from echokeep.home import Home
from echokeep.locks import FileLock
from echokeep.settings import load_settings
from echokeep.store import projects as project_store
from watchers.watcher import Watcher

log = structlog.get_logger()

_TICK_SECONDS = 10
_STOP_SECONDS = 20


@contextmanager
def sole_daemon(home: Home) -> Iterator[None]:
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
        writing.acquire(timeout=float("inf"))
        yield
    finally:
        writing.release()
        running.release()


def run_once(home: Home, paths: list[str], progress: Progress | None) -> dict[str, object]:
    """Do one round of everything, in the running daemon if there is one."""
    if connection := connect(home.socket):
        return exchange(connection, "run.once", {"paths": paths}, progress)
    with sole_daemon(home), open_app(home, to_stderr=not progress) as app:
        signal.signal(signal.SIGTERM, lambda *_: app.stopping.set())
        return dispatch(app, "run.once", {"paths": paths}, progress)


def run_daemon(home: Home, paths: list[str]) -> None:
    signals: queue.SimpleQueue[int] = queue.SimpleQueue()
    for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        signal.signal(number, lambda received, _: signals.put(received))
    # Each SQLite call gives up the GIL; by default a busy sweep would then keep it for 5 ms.
    sys.setswitchinterval(0.0005)
    with sole_daemon(home), open_app(home, to_stderr=True) as app:
        for path in paths:
            projects.add(app, path)
        daemon = Daemon(app)
        try:
            daemon.serve(signals)
        finally:
            daemon.stop()
    log.info("daemon.stopped")


class Daemon:
    def __init__(self, app: App) -> None:
        operations()
        self._app = app
        self._watcher, scheduler, self._server = Watcher(app), Scheduler(app), Server(app)
        loops: dict[str, Loop] = {
            "watcher": self._watcher.run,
            "server": self._server.run,
            "worker": app.worker.run,
            "scheduler": scheduler.run,
            "embedder": partial(run_embedding, app),
        }
        self._threads = {name: Supervised(name, loop, app.stopping) for name, loop in loops.items()}
        app.running, app.problems = True, self.problems
        app.replan_watches, app.next_run = self._watcher.replan, scheduler.next_run

    def problems(self) -> list[str]:
        patience = self._app.settings.queue.lease_seconds + 60
        return [problem for thread in self._threads.values() if (problem := thread.problem(patience))]

    def serve(self, signals: queue.SimpleQueue[int]) -> None:
        """Start the threads, and return when a signal says to stop."""
        watcher, *others = self._threads.values()
        watcher.thread.start()
        # The first rescan comes first, so that an early request is told what is still pending.
        while not self._watcher.ready.wait(0.05) and not watcher.error and signals.empty():
            pass
        for supervised in others:
            supervised.thread.start()
        with self._app.store.read() as db:
            log.info("daemon.ready", version=__version__, pid=os.getpid(), projects=project_store.count(db))
        while True:
            try:
                received = signals.get(timeout=_TICK_SECONDS)
            except queue.Empty:
                release_memory()
                continue
            if received != signal.SIGHUP:
                return
            self.reload()

    def reload(self) -> None:
        app = self._app
        try:
            app.settings = load_settings(app.home.config)
        except EchokeepError as error:
            log.error("settings.rejected", **error.as_json())
            return
        configure_logs(app.home, app.settings.logs, to_stderr=True)
        app.replan_watches()
        app.store.texts_changed.set()
        log.info("settings.reloaded")

    def stop(self) -> None:
        app = self._app
        app.stopping.set()
        app.store.queue_changed.set()
        app.store.texts_changed.set()
        self._watcher.wake()
        self._server.wake()
        for supervised in self._threads.values():
            if supervised.thread.is_alive():
                supervised.thread.join(_STOP_SECONDS)
        self._server.close()
