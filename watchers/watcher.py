"""Keeps a watch on every folder that a source's patterns lead through, and turns bursts into observations."""

import errno
import os
import threading
import time
from collections.abc import Callable

import structlog

from echokeep.base.errors import is_utf8
from echokeep.base.findings import Finding
from echokeep.memory.context import Context
from echokeep.memory.source import NO_FILE, Target
from echokeep.store import findings, queue
from echokeep.store.projects import Project
from echokeep.store.queue import Hint
from watchers.backend import Backend, Listener, open_backend
from watchers.plan import targets
from watchers.rescan import enqueue_changes, scopes
from watchers.walk import Step, Steps, kinds_of, steps_into, walk

log = structlog.get_logger()

_SYSCTLS = {errno.ENOSPC: "fs.inotify.max_user_watches", errno.EMFILE: "fs.inotify.max_user_instances"}
# How many times its own length the rest after planning every scope is.
_REST = 20
# Hooks must not wait for every checkout to be listed. A change in a later project is found when its turn comes.
_PROJECTS_BEFORE_READY = 20
# Work that waits for a burst to end: a file, one scope's watches, or (None) every scope's.
Due = Hint | int | None


class Watcher:
    """`run` is one thread's loop. Events arrive on the backend's thread, which only takes notes."""

    def __init__(self, ctx: Context, backend: Callable[[Listener], Backend] = open_backend) -> None:
        self._ctx = ctx
        self._open_backend = backend
        self._backend: Backend | None = None
        self._changed = threading.Condition()
        self._bursts: dict[Due, tuple[float, float]] = {}  # the first and the latest event of each
        self._steps: dict[str, dict[int, Steps]] = {}  # by folder, then by project
        self._folders: dict[int, set[str]] = {}
        self._unwatched: dict[int, OSError | None] = {}  # scopes that rescans must cover, and why
        self._next_fallback = 0.0
        self._owes_all = False
        self._rested = 0.0  # from planning every scope
        self.ready = threading.Event()

    def changed(self, folder: str, name: str, *, structural: bool) -> None:
        with self._changed:
            for project_id, steps in self._steps.get(folder, {}).items():
                path = os.path.join(folder, name)
                fitting = steps.at(name) if name else []
                for kind in kinds_of(fitting):
                    # The queue cannot hold a name that is not UTF-8; planning again reports it.
                    self._note(Hint(kind, path, project_id) if is_utf8(path) else project_id)
                if structural and (not name or steps_into(fitting) or (steps.awaits_folders and os.path.isdir(path))):
                    self._note(project_id)

    def events_lost(self) -> None:
        with self._changed:
            if None not in self._bursts:
                log.warning("watch.overflowed")
            self._note(None)

    def replan(self, project_id: int | None = None, *, then_all: bool = False) -> None:
        """Work out one scope's watches again, or (None) every scope's, and rescan.

        With `then_all` the others follow, but not so often that adding projects one by one becomes quadratic.
        """
        with self._changed:
            self._owes_all |= then_all
            self._note(project_id)

    def _note(self, due: Due) -> None:
        now = time.monotonic()
        if due not in self._bursts:
            self._changed.notify()
        self._bursts[due] = (self._bursts.get(due, (now, now))[0], now)

    def run(self, beat: Callable[[], None] = lambda: None) -> None:
        try:
            self._plan(None)
            self.ready.set()
            while not self._ctx.stopping.is_set():
                beat()
                if self._backend and not self._backend.is_alive():
                    raise RuntimeError("the thread that reads file events has died")
                self._act(self._take_due())
        finally:
            self._close_backend()

    def wake(self) -> None:
        with self._changed:
            self._changed.notify()

    def _take_due(self) -> list[Due]:
        settings = self._ctx.settings.watch
        with self._changed:
            now = time.monotonic()
            if self._unwatched and now >= self._next_fallback:
                self._next_fallback = now + settings.fallback_seconds
                return list(self._unwatched)
            if self._owes_all and now >= self._rested:
                self._owes_all = False
                self._note(None)
            deadlines = {
                due: min(latest + settings.quiet_seconds, first + settings.burst_seconds)
                for due, (first, latest) in self._bursts.items()
            }
            ripe = [due for due, deadline in deadlines.items() if deadline <= now]
            for due in ripe:
                del self._bursts[due]
            if not ripe and not self._ctx.stopping.is_set():
                idle_until = self._next_fallback if self._unwatched else now + 10
                idle_until = min(idle_until, self._rested) if self._owes_all else idle_until
                self._changed.wait(min([idle_until, *deadlines.values()]) - now)
            return ripe

    def _act(self, ripe: list[Due]) -> None:
        hints = [due for due in ripe if isinstance(due, Hint)]
        queue.enqueue(self._ctx.store, hints, due=self._ctx.clock().timestamp())
        if None in ripe:
            self._plan(None)
        elif project_ids := [due for due in ripe if isinstance(due, int)]:
            self._plan(project_ids)

    def _plan(self, project_ids: list[int] | None) -> None:
        current, started = scopes(self._ctx, project_ids), time.thread_time()
        for project_id in set(self._folders if project_ids is None else project_ids) - current.keys():
            self._keep_only(project_id, set())
            self._unwatched.pop(project_id, None)
        if not self._ctx.settings.watch.events:
            self._close_backend()
        for planned, (project_id, project) in enumerate(current.items()):
            if planned > _PROJECTS_BEFORE_READY:
                self.ready.set()
            self._plan_scope(project_id, project)
        with self._ctx.store.write(durable=False) as db:
            refusals = {error.errno: error for error in self._unwatched.values() if error}
            findings.replace(db, "watcher", map(_limit_finding, refusals.values()))
        if project_ids is None:
            self._rested = time.monotonic() + _REST * (time.thread_time() - started)

    def _plan_scope(self, project_id: int, project: Project | None) -> None:
        self._unwatched.pop(project_id, None)
        wanted = targets(self._ctx, project)
        if project and not wanted:
            # Its folder is away, and may return.
            wanted = [Target("", project.path, (NO_FILE,), project_id)]
        entered: dict[str, set[Step]] = {}

        def enter(folder: str, steps: set[Step]) -> None:
            entered.setdefault(folder, set()).update(steps)
            with self._changed:
                by_project = self._steps.setdefault(folder, {})
                by_project[project_id] = Steps([*by_project.get(project_id, ()), *steps])
            self._watch(project_id, folder)

        found = walk(wanted, project_id, enter)
        with self._changed:
            for folder, steps in entered.items():
                self._steps[folder][project_id] = Steps(steps)
        self._keep_only(project_id, set(entered))
        enqueue_changes(self._ctx, project, found)

    def _watch(self, project_id: int, folder: str) -> None:
        if not self._ctx.settings.watch.events:
            self._unwatched[project_id] = None
            return
        try:
            self._backend = self._backend or self._open_backend(self)
            self._backend.watch(folder)
        except (FileNotFoundError, NotADirectoryError, PermissionError):
            pass  # its parent's watch tells when that changes
        except OSError as error:
            self._unwatched[project_id] = error

    def _keep_only(self, project_id: int, folders: set[str]) -> None:
        for folder in self._folders.pop(project_id, set()) - folders:
            with self._changed:
                del self._steps[folder][project_id]
                unused = not self._steps[folder]
                if unused:
                    del self._steps[folder]
            if unused and self._backend:
                self._backend.unwatch(folder)
        if folders:
            self._folders[project_id] = folders

    def _close_backend(self) -> None:
        if self._backend:
            self._backend.close()
            self._backend = None


def _limit_finding(error: OSError) -> Finding:
    sysctl = _SYSCTLS.get(error.errno or 0)
    return Finding(
        "WATCH_LIMIT",
        "warning",
        None,
        f"the kernel refused a watch ({error.strerror}); rescans cover those folders instead",
        f"Raise the limit with `sysctl {sysctl}=N`." if sysctl else "Set `watch.events = false` in config.toml.",
    )
