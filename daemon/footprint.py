"""Keeping a process that runs for months small."""

import gc
import os
import sys
import time
from contextlib import suppress

from echokeep.base.errors import EchokeepError
from echokeep.base.heap import GLIBC, trim_heap
from echokeep.base.home import Home
from echokeep.base.locks import FileLock
from echokeep.store.db import Store
from echokeep.store.migrate import open_store, revision_of, revisions

_clear_caches = getattr(sys, "_clear_internal_caches", None) or sys._clear_type_cache  # renamed in Python 3.13
_M_ARENA_MAX = -8
_BURST_SECONDS = 0.25
# Light work is trimmed after this much in all. A trim costs more than a minute of idling.
_LIGHT_SECONDS = 2


def migrate_apart(home: Home) -> None:
    """Migrate in a child, so that Alembic is never loaded here. Call with no lock held and no thread running.

    A failure is left for the daemon's own opening of the store, which reports it.
    """
    try:
        home.create()
        if revision_of(home.store) == revisions()[-1]:
            return
    except (EchokeepError, OSError):
        return
    if child := os.fork():
        os.waitpid(child, 0)
        return
    with suppress(BaseException):
        if FileLock(home.write_lock).acquire():
            open_store(home.store).close()
    os._exit(0)


def keep_one_heap() -> None:
    """Call before the first thread, or that gets a second heap, whose top `malloc_trim` cannot give back."""
    if GLIBC:
        GLIBC.mallopt(_M_ARENA_MAX, 1)


def tune_interpreter() -> None:
    # Each SQLite call gives up the GIL; by default a busy sweep would then keep it for 5 ms.
    sys.setswitchinterval(0.0005)
    # A large file makes many small objects and no cycles, and the default would walk them again and again.
    gc.collect()
    gc.freeze()
    gc.set_threshold(20_000)


class Trimmer:
    """Gives memory back once a burst of work is over. Bursts are told by the CPU time that they took."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._at_tick = self._at_trim = 0.0
        self._owed = False

    def tick(self) -> None:
        used = time.process_time()
        if used - self._at_tick >= _BURST_SECONDS:
            self._owed = True
        elif self._owed or used - self._at_trim >= _LIGHT_SECONDS:
            self._owed = False
            self._store.shrink()
            # One name that this cache has kept holds a whole MiB of freed objects in memory.
            _clear_caches()
            gc.collect()
            trim_heap()
            self._at_trim = used = time.process_time()
        self._at_tick = used
