"""What operations work with: the library's context, the queue worker and the job runner."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import structlog

from daemon.logs import configure_logs
from daemon.protocol import Progress
from daemon.runner import JobRunner
from daemon.worker import Worker
from echokeep.base.home import Home
from echokeep.features.codegraph import staleness
from echokeep.features.codegraph.settings import CodeSettings
from echokeep.features.codegraph.sql import cited
from echokeep.memory.context import Context
from echokeep.memory.per_project import attempt_each
from echokeep.memory.redacting import redact_again
from echokeep.search.embeddings.client import Embedder
from echokeep.search.embeddings.reranker import Reranker
from echokeep.services.extensions import installed
from echokeep.services.settings import load_settings
from echokeep.sources.echoes.read_ahead import ReadAhead
from echokeep.store import queue
from echokeep.store.migrate import open_store
from echokeep.store.projects import GLOBAL
from echokeep.store.queue import Hint
from jobs.registry import background_kinds
from watchers.rescan import rescan, scopes

log = structlog.get_logger()

reporting_to: ContextVar[Progress | None] = ContextVar("reporting_to", default=None)


@dataclass
class App(Context):
    # The daemon replaces these; a command's own process has no threads and no schedule.
    running: bool = False
    problems: Callable[[], list[str]] = field(default=list)
    next_run: Callable[[str], str | None] = lambda name: None

    def __post_init__(self) -> None:
        self.rescan = lambda dry_run: len(rescan(self, dry_run=dry_run))

    @property
    def embedder(self) -> Embedder:
        return Embedder.of(self)

    @property
    def reranker(self) -> Reranker:
        return Reranker.of(self)

    @cached_property
    def worker(self) -> Worker:
        return Worker(self)

    @cached_property
    def runner(self) -> JobRunner:
        return JobRunner(self)

    def progress(self, label: str, done: int, total: int) -> None:
        if report := reporting_to.get():
            report(label, done, total)

    def catch_up(self, project_ids: Iterable[int] | None = None, *, tie: bool = True) -> None:
        """Return once the store reflects these projects' files, or (None) all files."""
        wanted = None if project_ids is None else set(project_ids)
        later = background_kinds()
        rescan(self, wanted, without=later)
        self.worker.drain(
            lambda row: row.kind not in later and (wanted is None or row.project_id in wanted), self.progress
        )
        if tie:
            self._tie_new_entries(wanted)

    def catch_up_background(self, after_step: Callable[[], None] = lambda: None) -> None:
        """Return once the files that `catch_up` leaves for later are read too. They all belong to the user."""
        rescan(self, [GLOBAL])
        self.worker.drain_background(after_step)

    def index_now(self, kind: str, path: Path, project_id: int) -> None:
        """Put a file that we just wrote through the queue, and return once it is handled."""
        hint = Hint(kind, str(path), project_id)
        queue.enqueue(self.store, [hint], due=self.clock().timestamp())
        self.worker.drain(lambda row: row.hint == hint, self.progress)
        self._tie_new_entries({project_id})

    def _tie_new_entries(self, project_ids: set[int] | None) -> None:
        """With no scheduler to do it, before the code that they cite can change."""
        if self.running or not self.settings.of(CodeSettings).stale_seconds:
            return
        with self.store.read() as db:
            found = filter(None, scopes(self, project_ids).values())
            unresolved = [project for project in found if cited.check_status(db, project.id)[1]]
        # The findings are left to the job itself, whose round covers every project.
        for failure in attempt_each(self, "stale", unresolved, lambda project: staleness.check(self, project))[1]:
            log.error("job.failed", job="stale", code=failure.code, error=f"{failure.path}: {failure.message}")


@contextmanager
def open_app(home: Home, *, to_stderr: bool) -> Iterator[App]:
    """The caller holds the write lock."""
    settings = load_settings(home.config)
    configure_logs(home, settings.logs, to_stderr=to_stderr)
    app = App(home, settings, open_store(home.store), installed())
    try:
        app.worker.recover()
        redact_again(app)
        yield app
    finally:
        app.embedder.unload()
        app.reranker.cancel_fetch()
        app.shared(ReadAhead).drop()
        app.store.close()
