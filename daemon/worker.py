"""The queue worker: which observations are handled next, in which thread, and who waits for them."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, nullcontext
from itertools import groupby, takewhile, zip_longest

import structlog

from daemon.batches import MANY_FILES, Batch, batches, can_share_a_batch
from daemon.handling import handle
from daemon.protocol import Progress
from echokeep.base.turns import Turns
from echokeep.memory.context import Context
from echokeep.store import queue
from echokeep.store.queue import Observation
from jobs.registry import background_kinds, handlers, independent_kinds

log = structlog.get_logger()

_IDLE_SECONDS = 10
# One observation leads to a few more at most. Past this, files are changing as fast as they are read.
_DRAIN_ROUNDS = 10


class Worker:
    """A request that waits for a file handles it in its own thread, beside the loop."""

    def __init__(self, ctx: Context) -> None:
        self._ctx = ctx
        # Held around a claim too, so that no observation is ever claimed and not yet in hand.
        self._changed = threading.Condition()
        self._in_hand: dict[int, Observation] = {}
        self._dependent = threading.RLock()  # for kinds that are not independent, which go one at a time
        self._bulk = Turns()  # one batch at a time, which bounds the memory
        self._heavy_lines = 0

    def _now(self) -> float:
        return self._ctx.clock().timestamp()

    def _batches(self, rows: Sequence[Observation]) -> list[Batch]:
        with self._ctx.store.read() as db:
            return batches(db, rows)

    def recover(self) -> None:
        """Once nothing is being handled, every claim is left from a crash."""
        with self._changed:
            self._changed.wait_for(lambda: not self._in_hand)
            if recovered := queue.recover(self._ctx.store, now=self._now(), everything=True):
                log.info("queue.recovered", observations=recovered)

    def run(self, beat: Callable[[], None]) -> None:
        store = self._ctx.store
        self.recover()
        while not self._ctx.stopping.is_set():
            beat()
            store.queue_changed.clear()
            with store.read() as db:
                due = queue.next_due(db)
            if due is None or not self._take_next(beat):
                store.queue_changed.wait(_IDLE_SECONDS if due is None else min(due - self._now(), _IDLE_SECONDS))

    def _take_next(self, beat: Callable[[], None]) -> bool:
        """False if nothing is due."""
        settings = self._ctx.settings.queue
        with (
            self._ctx.store.read() as db,
            closing(queue.due(db, settings, now=self._now(), without=background_kinds())) as line,
        ):
            rows, newest = list(takewhile(can_share_a_batch, line)), queue.newest(db)
        ahead = self._batches(rows)
        if not any(batch.is_bulk for batch in ahead):
            return self.step()
        with ThreadPoolExecutor(1, "bulk") as pool:
            bulk = pool.submit(self._handle_batches, ahead, lambda done: beat())
            bulk.add_done_callback(lambda _: self._ctx.store.queue_changed.set())
            self._serve_newcomers(newest, until=bulk.done)
            bulk.result()
        return True

    def _serve_newcomers(self, after: int, *, until: Callable[[], bool]) -> None:
        """While bulk work goes on, take the small changes that have come in since."""
        store = self._ctx.store
        while True:
            store.queue_changed.clear()
            if until():
                return
            with store.read() as db:
                rows = queue.newcomers(db, after, fewer_than=MANY_FILES, without=background_kinds())
            due = [row for row in rows if row.not_before <= self._now() and not self._batches([row])[0].is_oversized]
            if not [row for row in due if not self._ctx.stopping.is_set() and self.step(only=row.id)]:
                store.queue_changed.wait(self._ctx.settings.watch.settle_seconds if rows else _IDLE_SECONDS)

    def drain(self, wanted: Callable[[Observation], bool], progress: Progress) -> None:
        """Handle the wanted observations, and those that they lead to. Ones in backoff are left to wait."""
        for _ in range(_DRAIN_ROUNDS):
            if not (rows := self._pending(wanted)):
                return
            if fresh := [row for row in rows if not row.settled]:
                rows = fresh
            else:
                self._ctx.stopping.wait(self._ctx.settings.watch.settle_seconds)
            total = len(rows)
            self._handle_batches(self._batches(rows), lambda done: progress("Indexing", done, total))  # noqa: B023

    def drain_background(self, after_step: Callable[[], None] = lambda: None) -> None:
        """Take background observations, step by step, until none is due."""
        while not self._ctx.stopping.is_set() and (due := self._pending(lambda row: row.kind in background_kinds())):
            for row in due:
                if not self._ctx.stopping.is_set() and self.step(only=row.id):
                    after_step()

    def _pending(self, wanted: Callable[[Observation], bool]) -> list[Observation]:
        """Those that are not in backoff, once other threads are done with the wanted ones that they have in hand."""
        with self._changed:
            for _ in range(_DRAIN_ROUNDS):
                theirs = {pk for pk, row in self._in_hand.items() if wanted(row)}
                self._changed.wait_for(lambda: theirs.isdisjoint(self._in_hand))  # noqa: B023
                with self._ctx.store.read() as db:
                    pending = filter(wanted, queue.observations(db, "pending"))
                rows = [row for row in pending if not row.attempts or row.not_before <= self._now()]
                if rows or not any(map(wanted, self._in_hand.values())):
                    break
        return rows

    def wait_for_bulk(self, seconds: float) -> None:
        """Return once no great number of files or entries is being indexed, or after this long."""
        with self._changed:
            self._changed.wait_for(lambda: not self._heavy_lines, seconds)

    def _handle_batches(self, line: list[Batch], advance: Callable[[int], None]) -> None:
        heavy = any(batch.is_heavy for batch in line)
        with self._changed:
            self._heavy_lines += heavy
        try:
            self._handle_in_order(line, advance)
        finally:
            with self._changed:
                self._heavy_lines -= heavy
                self._changed.notify_all()

    def _handle_in_order(self, line: list[Batch], advance: Callable[[int], None]) -> None:
        done = 0
        for batch, following in zip_longest(line, line[1:]):
            if self._ctx.stopping.is_set():
                return
            advance(done)
            done += len(batch.rows)
            # One file that a request waits for does not queue behind the bulk, whatever its size.
            in_turn = batch.is_heavy and (len(line) > 1 or len(batch.rows) > 1)
            with self._bulk if in_turn else nullcontext(), self._claim([row.id for row in batch.rows]) as claimed:
                if claimed and batch.is_oversized:
                    self._read_ahead(claimed)
                if claimed and following and following.is_heavy:
                    self._read_ahead(following.rows)
                self._handle(claimed)

    def _read_ahead(self, rows: Sequence[Observation]) -> None:
        for kind, its in groupby(sorted(rows, key=lambda row: row.kind), lambda row: row.kind):
            handlers()[kind].read_ahead(self._ctx, list(its))

    def step(self, only: int | None = None) -> bool:
        """Handle one observation. False if none is due."""
        with self._claim(None if only is None else [only]) as claimed:
            self._handle(claimed)
        if claimed and claimed[0].kind in background_kinds():
            self._ctx.requests.give_way()
        return bool(claimed)

    def _handle(self, claimed: list[Observation]) -> None:
        if claimed:
            with nullcontext() if claimed[0].kind in independent_kinds() else self._dependent:
                handle(self._ctx, claimed)

    @contextmanager
    def _claim(self, ids: list[int] | None) -> Iterator[list[Observation]]:
        """Those of these that nobody else has taken, or (None) the next one in line."""
        store, settings = self._ctx.store, self._ctx.settings.queue
        with self._changed:
            if ids is None:
                claimed = list(filter(None, [queue.claim(store, settings, now=self._now(), last=background_kinds())]))
            else:
                claimed = queue.claim_these(store, settings, ids, now=self._now())
            self._in_hand |= {row.id: row for row in claimed}
        try:
            yield claimed
        finally:
            with self._changed:
                for row in claimed:
                    del self._in_hand[row.id]
                self._changed.notify_all()
            if claimed:
                store.queue_changed.set()  # a later change to one of these files has had to wait
