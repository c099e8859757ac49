"""For the fault suite: a daemon that starts quickly, agents that write beside it, and the ledger that judges it."""

import codecs
import importlib
import multiprocessing
import os
import random
import re
import sys
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta, tzinfo
from itertools import count
from multiprocessing.process import BaseProcess
from pathlib import Path
from types import SimpleNamespace
from typing import Any
from unittest.mock import patch

from bench.harness import Bench, wait_until
from daemon.cli.main import run_cli
from daemon.dispatch import operations
from echokeep.base.errors import EchokeepError
from echokeep.services.settings import defaults
from echokeep.store import backups, health
from echokeep.store.migrate import revisions
from jobs.registry import checks, handlers, jobs
from watchers import plan

# Daemons are forked from a process that has done the imports, or a thousand starts would take most of an hour.
_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(["daemon.lifecycle", "bench.fault_rig"])
_CLOCK_READERS = ("echokeep.memory.context", "apscheduler.schedulers.base", "apscheduler.executors.base")
_BODY = re.compile(r"Body of (\S+) in full\.")
PATIENCE = 120


def _load_everything() -> None:
    """Before root is given up, since the checkout or Python itself may lie in root's home."""
    backend = "watchers.inotify" if sys.platform == "linux" else "watchers.portable"
    for module in ("daemon.cli.commands.work", "concurrent.futures.thread", backend):
        importlib.import_module(module)
    codecs.lookup("utf-8-sig")
    for load in (operations, jobs, handlers, checks, revisions, defaults, plan.other_targets):
        load()


def _daemon(env: dict[str, str], log: Path, shift: Any, user: int | None, projects: list[str]) -> None:
    def now(zone: tzinfo) -> datetime:
        return datetime.now(zone) + timedelta(seconds=shift.value)

    for module in _CLOCK_READERS:
        patch(f"{module}.datetime", SimpleNamespace(now=now)).start()
    os.environ.clear()
    os.environ.update(env)
    os.dup2(os.open(log, os.O_WRONLY | os.O_APPEND), 2)
    if user is not None:
        _load_everything()
        os.setgroups([])
        os.setgid(user)
        os.setuid(user)
    sys.exit(run_cli(["run", *projects]))


def require(condition: object, otherwise: str) -> None:
    if not condition:
        raise AssertionError(otherwise)


class Rig(Bench):
    def __init__(self, root: Path, seed: int) -> None:
        super().__init__(root)
        self.random = random.Random(seed)
        self.project = self.root / "project"
        self.project.mkdir()
        self.shift = _FORKS.RawValue("d", 0)  # seconds added to the daemon's clock
        self.user: int | None = None
        self.daemon: BaseProcess | None = None
        # The ledger: what was written or acknowledged, and the ids that the store has shown for it.
        self.written: set[str] = set()
        self.verified: set[str] = set()
        self._ids: dict[str, str] = {}
        self._numbers = count()
        self.refusals: Counter[str] = Counter()  # what the agents were told instead of a reply

    def launch(self) -> BaseProcess:
        log = self.root / "stderr.log"
        log.write_bytes(b"")
        self.daemon = _FORKS.Process(target=_daemon, args=(self.env, log, self.shift, self.user, [str(self.project)]))
        self.daemon.start()
        return self.daemon

    def up(self) -> BaseProcess:
        daemon = self.launch()
        wait_until(lambda: self.events("daemon.ready") or not daemon.is_alive(), timeout=PATIENCE)
        require(daemon.is_alive(), f"the daemon did not start: {self.log()[-2000:]}")
        return daemon

    def stop(self) -> None:
        if self.daemon:
            self.daemon.kill()
            self.daemon.join()
            self.daemon.close()
            self.daemon = None

    def log(self) -> str:
        return (self.root / "stderr.log").read_text()

    def refusal(self, operation: str, /, **arguments: object) -> str | None:
        """The code with which an operation fails."""
        try:
            self.ask(operation, **arguments)
        except EchokeepError as error:
            return error.code
        return None

    def file(self, role: str) -> Path:
        path = self.project / ".rune" / "echoes" / role / "MEMORY.md"
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def _entry(self, tier: str = "Etched") -> tuple[str, bytes]:
        name = f"n{next(self._numbers)}"
        return (
            name,
            f"## {tier} — Entry {name} (2020-01-01)\n\n**Source**: `faults`\n\nBody of {name} in full.\n\n".encode(),
        )

    def append(
        self,
        role: str = "appender",
        tier: str = "Etched",
        *,
        torn: bool = False,
        meanwhile: Callable[[], object] = lambda: None,
    ) -> None:
        name, data = self._entry(tier)
        cut = self.random.randrange(len(data)) if torn else 0
        with self.file(role).open("ab", buffering=0) as file:
            meanwhile()
            file.write(data[:cut])
            time.sleep(0.03 if torn else 0)
            file.write(data[cut:])
        self.written.add(name)

    def copy_and_rename(self) -> None:
        (name, data), file = self._entry(), self.file("renamer")
        copy = file.with_name(".MEMORY.md.faults")
        copy.write_bytes((file.read_bytes() if file.exists() else b"") + data)
        copy.replace(file)
        self.written.add(name)

    def save_and_verify(self) -> None:
        """Only what the daemon acknowledges enters the ledger."""
        name, _ = self._entry()
        saved = self.ask("save", project=self.project, content=f"Body of {name} in full.", title=name)
        self.written.add(name)
        self.ask("verdict.give", project=self.project, id=saved["id"], kind="verified", confirmed_by="--yes")
        self.verified.add(name)

    @contextmanager
    def busy(self, *agents: Callable[[], object]) -> Iterator[None]:
        """Run each agent over and over in a thread of its own, with an appender and a renamer."""
        done, failures = threading.Event(), []

        def loop(agent: Callable[[], object]) -> None:
            while not done.wait(self.random.uniform(0, 0.1)):
                try:
                    agent()
                except ConnectionError:
                    pass  # the daemon is down
                except EchokeepError as error:
                    self.refusals[error.code] += 1
                except Exception as error:
                    failures.append(error)

        everyone = (lambda: self.append(torn=self.random.random() < 0.3), self.copy_and_rename, *agents)
        threads = [threading.Thread(target=loop, args=(agent,)) for agent in everyone]
        for thread in threads:
            thread.start()
        try:
            yield
        finally:
            done.set()
            for thread in threads:
                thread.join()
        require(not failures, f"an agent failed: {failures[:1]}")
        require("INTERNAL_ERROR" not in self.refusals, "an agent was answered with INTERNAL_ERROR")

    def faults(self) -> list[str]:
        """How the store differs from the ledger now. A changed id can never come right, and is raised."""
        with health.untouched(self.home / "store.db") as db:
            rows = db.rows("SELECT content, id, state, verified_by FROM entries JOIN texts USING (pk)")
        whole = [(body[1], *row[1:]) for row in rows if (body := _BODY.fullmatch(row[0]))]
        copies = Counter(name for name, *_ in whole)
        for name, entry_id, *_ in whole:
            require(copies[name] > 1 or self._ids.setdefault(name, entry_id) == entry_id, f"{name} changed its id")
        wrong = {
            "lost": self.written - {name for name, _, state, _ in whole if state == "active"},
            "doubled": {name for name, times in copies.items() if times > 1},
            "verdict lost": self.verified - {name for name, _, _, person in whole if person},
            "half an entry": {row[1] for row in rows if row[2] == "active" and not _BODY.fullmatch(row[0])},
        }
        return [f"{kind}: {sorted(names)[:5]}" for kind, names in wrong.items() if names]

    def _unwell(self) -> list[str]:
        status = self.ask("status")
        waiting = [f"{state}: {number}" for state, number in status["queue"].items() if number]
        return [*self.faults(), *status["daemon"]["problems"], *waiting]

    def recovers(self) -> float:
        """Seconds until all is well, with nothing asked of the daemon but its status."""
        try:
            seconds = wait_until(lambda: not self._unwell(), timeout=PATIENCE, pause=0.1)
        except TimeoutError:
            raise AssertionError(f"did not recover: {self._unwell()}") from None
        # A killed compaction may leave an entry both in its file and in the archive, but twice in neither.
        found: set[str] = set()
        for pattern in ("*/MEMORY.md", "*/archive/MEMORY-*.md"):
            files = (self.project / ".rune" / "echoes").glob(pattern)
            names = Counter(name for file in files for name in _BODY.findall(file.read_text()))
            require(max(names.values(), default=1) == 1, f"doubled in the files: {names.most_common(1)}")
            found |= names.keys()
        require(self.written <= found, f"lost from the files: {sorted(self.written - found)[:5]}")
        for path in (self.home / "store.db", *(backup.path for backup in backups.listed(self.home / "store.db"))):
            health.check(path)
        return seconds
