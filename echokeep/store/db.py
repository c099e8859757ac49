"""Connections: one writer, taken in turn, and a few readers."""

import json
import os
import sqlite3
import threading
import time
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import Any, TypeVar

import structlog
from sqlalchemy import Connection, CursorResult, Executable, StaticPool, create_engine

from echokeep.base.errors import explain
from echokeep.base.turns import Turns

log = structlog.get_logger()

Parameters = Sequence[object] | Mapping[str, object]
Item = TypeVar("Item")
# For `x IN {EACH}`, bound to `each(values)`: any number of values in one parameter.
EACH = "(SELECT value FROM json_each(?))"
# For `Db.finish`, before the keyword index is used in a transaction that is `gathering`.
NEW_KEYWORDS = "keywords"
_BUSY_SECONDS = 5
_IDLE_READERS = 3
_ROWS_AT_ONCE = 200
# The transactions of one request follow each other within the first, and long work waits for them up to the second.
_PAUSE_SECONDS, _PATIENCE_SECONDS = 0.03, 0.4


def each(values: Iterable[object]) -> str:
    return json.dumps(list(values))


def each_by_value(pairs: Iterable[tuple[Item, int]]) -> list[tuple[Item, str]]:
    """Each value with `each` of its keys. With triggers every statement keeps a journal, so few are much quicker."""
    keys = defaultdict(list)
    for value, key in pairs:
        keys[value].append(key)
    return [(value, each(its)) for value, its in keys.items()]


class Db:
    """One connection, for plain SQL and for SQLModel statements alike."""

    def __init__(self, path: Path, *, writable: bool) -> None:
        self.raw = sqlite3.connect(path, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False)
        self.committed: list[Callable[[], object]] = []
        self._gathered: dict[Hashable, tuple[Callable[[list[Any]], object], list[Any]]] | None = None
        self._roomy = False
        try:
            if writable:
                self.raw.execute("PRAGMA page_size = 16384")  # of a new store; a quarter of the system calls
                self.raw.execute("PRAGMA journal_mode = WAL")
                self.raw.execute("PRAGMA wal_autocheckpoint = 250")
                self.raw.execute("PRAGMA journal_size_limit = 8388608")
                # Freed pages are zeroed, so that erased text leaves the file.
                self.raw.execute("PRAGMA secure_delete = ON")
            else:
                self.raw.execute("PRAGMA query_only = ON")
            self.raw.execute("PRAGMA temp_store = MEMORY")
        except sqlite3.Error:
            self.raw.close()
            raise

    @cached_property
    def alchemy(self) -> Connection:
        # Transactions are ours: SQLAlchemy neither begins nor ends one on this connection.
        engine = create_engine("sqlite://", creator=lambda: self.raw, poolclass=StaticPool, pool_reset_on_return=None)
        return engine.connect()

    def execute(self, sql: str, parameters: Parameters = ()) -> sqlite3.Cursor:
        """Rows can be read by index or by column name."""
        cursor = self.raw.cursor()
        cursor.row_factory = sqlite3.Row
        return cursor.execute(sql, parameters)

    def many(self, sql: str, rows: Iterable[Parameters]) -> None:
        self.raw.executemany(sql, rows)

    def insert(self, into: str, rows: Iterable[Sequence[object]], *, verb: str = "INSERT") -> None:
        """Bulk insert `into` a `table (columns)`. Many rows a statement: with triggers, each has its own journal.

        With `INSERT OR FAIL` a statement needs no journal, since it is left to the transaction to roll back.
        """
        remaining = iter(rows)
        while chunk := list(islice(remaining, _ROWS_AT_ONCE)):
            values = f"{verb} INTO {into} VALUES ({', '.join('?' * len(chunk[0]))})"
            if len(chunk) < _ROWS_AT_ONCE:
                self.many(values, chunk)  # so that only two statements of each kind are ever compiled
            else:
                self.raw.execute(values + f", {values[values.rindex('(') :]}" * (len(chunk) - 1), [*chain(*chunk)])

    def make_room(self) -> None:
        """A larger page cache until this transaction ends, for a write that touches every part of the indexes."""
        if not self._roomy:
            self._roomy = True
            self.raw.execute("PRAGMA cache_size = -32768")

    def give_up_room(self) -> None:
        self._roomy = False
        self.raw.execute("PRAGMA cache_size = -4096")

    def rows(self, sql: str, parameters: Parameters = ()) -> list[Any]:
        """Every row, as a plain tuple."""
        return self.raw.execute(sql, parameters).fetchall()

    def column(self, sql: str, parameters: Parameters = ()) -> list[Any]:
        return [row[0] for row in self.raw.execute(sql, parameters)]

    def value(self, sql: str, parameters: Parameters = ()) -> Any:
        """The first column of the first row, or None."""
        return next(iter(self.column(sql, parameters)), None)

    def run(self, statement: Executable, rows: Sequence[Mapping[str, object]] | None = None) -> CursorResult[Any]:
        return self.alchemy.execute(statement, rows)

    @contextmanager
    def gathering(self) -> Iterator[None]:
        """For a transaction that stores many files: what they hand to `together` is done once, at its end."""
        self._gathered = {}
        try:
            yield
            while self._gathered:
                self.finish(next(iter(self._gathered)))
        finally:
            self._gathered = None

    def together(self, key: Hashable, action: Callable[[list[Item]], object], items: Iterable[Item]) -> None:
        """Call `action` with the items: now or, while `gathering`, with all that are given under this key."""
        if self._gathered is None:
            action(list(items))
        else:
            self._gathered.setdefault(key, (action, []))[1].extend(items)

    def finish(self, key: Hashable) -> None:
        """Do now what has been gathered under this key."""
        if self._gathered and key in self._gathered:
            action, items = self._gathered.pop(key)
            action(items)

    def after_commit(self, action: Callable[[], object]) -> None:
        """Do this once the transaction has committed, and not at all if it does not."""
        self.committed.append(action)

    def close(self) -> None:
        if "alchemy" in self.__dict__:
            self.alchemy.close()
        self.raw.close()


class Store:
    """The open store. The caller holds the home's write lock; see `echokeep.store.migrate.open_store`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        # SQLite gives the WAL the mode of the main file.
        if not path.exists():
            os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
        self._writer = Db(path, writable=True)
        # SQLAlchemy rolls back on its first connect, which must not happen inside a transaction.
        _ = self._writer.alchemy
        self._turns = Turns()
        self._in_a_row: set[int] = set()
        self._readers: list[Db] = []
        self._deferred: deque[Callable[[Db], object]] = deque()
        # Set after a commit that gives the worker, or the embedder, something to do.
        self.queue_changed = threading.Event()
        self.texts_changed = threading.Event()

    @contextmanager
    def write(self, *, durable: bool = True) -> Iterator[Db]:
        """A transaction; inside another it joins that one.

        `durable=False` skips the fsync, for rows that a rescan would make again after a power cut.
        """
        if self._turns.mine:
            yield self._writer
            return
        self._turns.take()
        with self._transaction(durable) as db:
            yield db

    @property
    def awaited(self) -> bool:
        """Whether somebody waits for the transaction that is open. Long work then commits."""
        return self._turns.awaited or bool(self._deferred)

    def let_others_write(self) -> None:
        """For long work, between its transactions: return once the others seem to be done, or after a moment."""
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while time.monotonic() < deadline:
            if self._turns.stays_free(_PAUSE_SECONDS) and self._in_a_row <= {threading.get_ident()}:
                return

    @contextmanager
    def writing_in_a_row(self) -> Iterator[None]:
        """Around a request that reads between its transactions, so that long work does not get in between each two."""
        self._in_a_row.add(threading.get_ident())
        try:
            yield
        finally:
            self._in_a_row.discard(threading.get_ident())

    def write_soon(self, change: Callable[[Db], object]) -> None:
        """For counters: write now if the writer is free, else after it, and never fail the caller."""
        self._deferred.append(change)
        if not self._turns.mine and self._turns.take(timeout=0.02):
            self._leave()

    @contextmanager
    def _transaction(self, durable: bool) -> Iterator[Db]:
        try:
            with self._begin(durable) as actions:
                yield self._writer
        finally:
            self._leave()
        for action in actions:
            action()

    @contextmanager
    def _begin(self, durable: bool) -> Iterator[list[Callable[[], object]]]:
        raw = self._writer.raw
        self._writer.committed = []
        raw.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
        raw.execute("BEGIN IMMEDIATE")
        try:
            yield self._writer.committed
            raw.execute("COMMIT")
        finally:
            if raw.in_transaction:
                raw.execute("ROLLBACK")
            self._writer.give_up_room()

    def _leave(self) -> None:
        try:
            while self._deferred:
                with self._begin(durable=False) as actions:
                    self._deferred.popleft()(self._writer)
                for action in actions:
                    action()
        except Exception as error:
            self._deferred.clear()
            log.warning("counters.dropped", error=str(explain(error)))
        finally:
            self._turns.leave()
        # One may have come between the last look and the hand-over.
        if self._deferred and self._turns.take(timeout=0):
            self._leave()

    @contextmanager
    def exclusive(self) -> Iterator[Db]:
        """The writer with no transaction open, for checkpoints and VACUUM."""
        self._turns.take()
        try:
            yield self._writer
        finally:
            self._leave()

    def shrink(self) -> None:
        """Drop the caches of the connections that are not in use."""
        if self._turns.take(timeout=0):
            try:
                self._writer.raw.execute("PRAGMA shrink_memory")
                # What was compiled during a large write lies among its freed objects, and holds their memory.
                self._writer.alchemy.engine.clear_compiled_cache()
            finally:
                self._leave()
        with suppress(IndexError):
            while True:
                self._readers.pop().close()

    def empty_wal(self, *, wait: float = _BUSY_SECONDS) -> bool:
        """Move the WAL into the main file and truncate it. False if a reader was in the way for `wait` seconds."""
        with self.exclusive() as db:
            db.execute(f"PRAGMA busy_timeout = {wait * 1000:.0f}")
            try:
                return not db.value("PRAGMA wal_checkpoint(TRUNCATE)")
            finally:
                db.execute(f"PRAGMA busy_timeout = {_BUSY_SECONDS * 1000}")

    @contextmanager
    def read(self) -> Iterator[Db]:
        """One consistent snapshot. Inside `write` it is that transaction's own view."""
        if self._turns.mine:
            yield self._writer
            return
        try:
            db = self._readers.pop()
        except IndexError:
            db = Db(self.path, writable=False)
        try:
            db.raw.execute("BEGIN")
            yield db
        finally:
            db.raw.rollback()
            if len(self._readers) < _IDLE_READERS:
                self._readers.append(db)
            else:
                db.close()

    def close(self) -> None:
        while self._readers:
            self._readers.pop().close()
        with self.exclusive() as db:
            db.close()
