"""Ranking all of a large project for each opening is slow, so the best are kept and ranked again with what changed."""

import threading
from collections.abc import Callable, Hashable
from datetime import datetime, timedelta
from typing import NamedTuple

from echokeep.store import opening
from echokeep.store.db import Db
from echokeep.store.opening import Among, Candidate

_LENGTH = 300
_MOST_LISTS = 32
# Ageing reorders entries, and leaves no line in the audit trail.
_LIFETIME = timedelta(hours=1)

Rank = Callable[[int, Among | None], list[Candidate]]


class _Kept(NamedTuple):
    among: Among
    made: datetime


class Shortlists:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._kept: dict[Hashable, _Kept] = {}

    def best(self, db: Db, key: Hashable, rank: Rank, now: datetime, limit: int) -> list[Candidate]:
        """What `rank(limit, None)` gives. `key` stands for all else that its answer depends on."""
        if 2 * limit > _LENGTH:
            return rank(limit, None)
        if (kept := self._kept.get(key)) and abs(now - kept.made) < _LIFETIME:
            found = rank(limit, kept.among)
            if len(found) == limit:
                return found
        since, found = opening.last_changes(db), rank(_LENGTH, None)
        with self._lock:
            self._kept.pop(key, None)
            if len(found) == _LENGTH:
                self._kept[key] = _Kept(Among([each.pk for each in found], *since), now)
            if len(self._kept) > _MOST_LISTS:
                del self._kept[next(iter(self._kept))]
        return found[:limit]
