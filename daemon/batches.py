"""Cutting a line of observations into batches, each of which is read first and then stored together."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from echokeep.store import placements
from echokeep.store.db import Db
from echokeep.store.queue import Observation
from jobs.registry import independent_kinds

# A batch is held in memory, parsed.
_MOST_BYTES, _MOST_FILES = 4 * 2**20, 1000
# Less than this is done before anybody would mind waiting for it.
_BULK_FILES, _BULK_BYTES, _BULK_ENTRIES = 8, 2**19, 2000
# Fewer than this can go one by one beside other work.
MANY_FILES = 100


@dataclass
class Batch:
    rows: list[Observation] = field(default_factory=list)
    size: int = 0  # of its files, in bytes

    @property
    def is_bulk(self) -> bool:
        return len(self.rows) >= _BULK_FILES or self.size >= _BULK_BYTES

    @property
    def is_heavy(self) -> bool:
        """Two such at once would only slow each other, and double the memory."""
        return len(self.rows) >= MANY_FILES or self.size >= _BULK_BYTES

    @property
    def is_oversized(self) -> bool:
        """It is one file, which alone is far more than a batch should hold."""
        return self.size > 2 * _MOST_BYTES


def can_share_a_batch(row: Observation) -> bool:
    """One that has failed goes alone, since it may fail again."""
    return row.kind in independent_kinds() and not row.attempts


def batches(db: Db, rows: Sequence[Observation]) -> list[Batch]:
    """Each project's in the order given. Projects with little to read go first, so that they wait for no large one."""
    sizes = {row.id: _size(db, row) if can_share_a_batch(row) else 0 for row in rows}
    files, size = Counter(row.project_id for row in rows), Counter[int]()
    for row in rows:
        size[row.project_id] += sizes[row.id]
    large = {pk for pk in files if files[pk] >= MANY_FILES or size[pk] >= _BULK_BYTES}
    small = (row for row in rows if row.project_id not in large)
    return [*_cut(small, sizes), *_cut((row for row in rows if row.project_id in large), sizes)]


def _cut(rows: Iterable[Observation], sizes: dict[int, int]) -> Iterator[Batch]:
    batch, paths = Batch(), set[str]()
    for row in rows:
        shares = can_share_a_batch(row)
        full = len(batch.rows) == _MOST_FILES or batch.size + sizes[row.id] > _MOST_BYTES
        if batch.rows and (full or not shares or row.path in paths):
            yield batch
            batch, paths = Batch(), set()
        if shares:
            batch.rows.append(row)
            batch.size += sizes[row.id]
            paths.add(row.path)
        else:
            yield Batch([row])
    if batch.rows:
        yield batch


def _size(db: Db, row: Observation) -> int:
    """A large file that was emptied or deleted is as much work as it was when it came."""
    size = 0
    with suppress(OSError):
        size = os.stat(row.path).st_size
    shrank = size < _BULK_BYTES and placements.holds_more_than(db, row.project_id, row.path, _BULK_ENTRIES)
    return _BULK_BYTES if shrank else size
