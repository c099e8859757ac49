"""The indexes of the projects in use, and the lessons last looked at, within a bound on memory."""

import sqlite3
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache

from echokeep.memory.context import Context
from echokeep.search.triggers.index import Index
from echokeep.search.triggers.lesson import read_lesson
from echokeep.store.db import Db

# Characters that are indexed while a moment waits, which is all of a usual project. The rest follows in a thread.
_AT_ONCE = 300_000
_IN_A_TURN = 10_000
# Beyond this, the indexes that were used longest ago go.
_MOST_BYTES = 24 << 20
LESSONS_KEPT = 1000
IDLE_SECONDS = 1800


class Library:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._indexes: dict[int, Index] = {}  # the last used last
        self._filling: set[Index] = set()
        self._used_at = 0.0
        self.read = lru_cache(maxsize=LESSONS_KEPT)(read_lesson)

    @classmethod
    def of(cls, ctx: Context) -> "Library":
        return ctx.shared(cls)

    def indexes(self, ctx: Context, db: Db, project_ids: Sequence[int]) -> list[Index]:
        """Up to date, unless a project has too much that is new to read at once."""
        with self._lock:
            self._used_at = time.monotonic()
            found = [self._current(ctx, db, project_id) for project_id in dict.fromkeys(project_ids)]
            while len(self._indexes) > len(found) and sum(each.bytes for each in self._indexes.values()) > _MOST_BYTES:
                del self._indexes[next(iter(self._indexes))]
        return found

    def _current(self, ctx: Context, db: Db, project_id: int) -> Index:
        index = self._indexes.pop(project_id, None)
        if index:
            with index.lock:
                index.follow(db)
        if not index or index.is_worn:
            index = Index(db, project_id)
        self._indexes[project_id] = index
        if index not in self._filling:
            with index.lock:
                index.read_on(db, _AT_ONCE)
            if not index.is_complete:
                self._filling.add(index)
                threading.Thread(target=self._fill, args=(ctx, project_id, index), name="lessons", daemon=True).start()
        return index

    def _fill(self, ctx: Context, project_id: int, index: Index) -> None:
        # What a failure leaves unread, the next moment reads, and reports the failure if it is still there.
        try:
            with suppress(sqlite3.Error):
                while not index.is_complete and self._indexes.get(project_id) is index and not ctx.stopping.is_set():
                    with index.lock, ctx.store.read() as db:
                        index.read_on(db, _IN_A_TURN)
                    # A lock is not handed over in order, so a moment that waits for it needs a gap.
                    time.sleep(0.0005)
        finally:
            self._filling.discard(index)

    @property
    def is_complete(self) -> bool:
        return not self._filling

    def drop_if_idle(self) -> None:
        if self._indexes and time.monotonic() - self._used_at > IDLE_SECONDS:
            with self._lock:
                self._indexes.clear()
                self.read.cache_clear()
