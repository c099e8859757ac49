"""What every rule needs: the home, the settings, the store and the clock."""

import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from pathlib import Path
from typing import Any, TypeVar, cast

from echokeep.base.home import Home
from echokeep.base.open_requests import OpenRequests
from echokeep.memory.extensions import Extension
from echokeep.model.settings import Settings
from echokeep.store.db import Store

Shared = TypeVar("Shared")


def system_clock() -> datetime:
    return datetime.now(UTC)


@dataclass
class Context:
    home: Home
    settings: Settings
    store: Store
    extensions: Extension
    clock: Callable[[], datetime] = system_clock
    # Set when the process is stopping; long work returns at its next page.
    stopping: threading.Event = field(default_factory=threading.Event)
    requests: OpenRequests = field(default_factory=OpenRequests)
    # Call after a commit that changes what should be watched: in one project, or else in any.
    replan_watches: Callable[..., None] = lambda project_id=None, then_all=False: None
    # Asks the scheduler, if there is one, to run the named job within a few seconds.
    run_soon: Callable[[str], None] = lambda job: None
    # Enqueues the changes that events missed. The process supplies it, since only `watchers` knows how.
    rescan: Callable[[bool], int] = lambda dry_run: 0
    _shared: dict[type, Any] = field(default_factory=dict, init=False)

    def shared(self, kind: type[Shared], *arguments: object) -> Shared:
        """The one object of this kind that a higher layer keeps here. The first call makes it from `arguments`."""
        if kind not in self._shared:
            self._shared.setdefault(kind, kind(*arguments))
        return cast(Shared, self._shared[kind])

    # The process overrides these three, since only it has callers, and a worker for the queue.
    def progress(self, label: str, done: int, total: int) -> None:
        """Move the caller's progress bar, if it has one."""

    def catch_up(self, project_ids: Iterable[int] | None = None) -> None:
        """Return once the store reflects these projects' files, or (None) all files."""

    def index_now(self, kind: str, path: Path, project_id: int) -> None:
        """Put a file that we just wrote through the queue, and return once it is handled."""

    def today(self) -> date:
        return self.clock().date()

    def timestamp(self) -> str:
        return self.clock().isoformat(timespec="seconds")

    def instant(self) -> str:
        """For things whose order within a second matters, such as a verdict and a contradiction."""
        return self.clock().isoformat(timespec="microseconds")
