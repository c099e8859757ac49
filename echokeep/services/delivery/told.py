"""What each context has been told, so that it is told nothing twice."""

import threading
from collections import deque
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress

from echokeep.memory.context import Context
from echokeep.store import sessions
from echokeep.store.db import Db

_LOCKS = 32
# On a full disk nothing is ever saved, and the oldest changes are let go.
_MOST_UNSAVED = 5000


class _Unsaved:
    """Changes that wait for the store's writer. None stands for a context being cleared."""

    def __init__(self) -> None:
        self.changes: deque[tuple[str, sessions.ItemKind, Collection[str] | None]] = deque(maxlen=_MOST_UNSAVED)
        self.changing = threading.Lock()
        self.locks = [threading.Lock() for _ in range(_LOCKS)]


class Told:
    """One context. With no name, it remembers nothing."""

    def __init__(self, ctx: Context, name: str) -> None:
        self._ctx, self._name, self._unsaved = ctx, name, ctx.shared(_Unsaved)

    @contextmanager
    def turn(self) -> Iterator[None]:
        """An agent makes several tool calls at once, and only one of them is to bring the lesson."""
        with self._unsaved.locks[hash(self._name) % _LOCKS]:
            yield

    def items(self, kind: sessions.ItemKind) -> set[str]:
        with self._unsaved.changing:
            waiting = [values for name, of, values in self._unsaved.changes if (name, of) == (self._name, kind)]
        with self._ctx.store.read() as db:
            found = set(sessions.items(db, self._name, kind))
        for values in waiting:
            found = set() if values is None else found.union(values)
        return found

    def add(self, kind: sessions.ItemKind, values: Collection[str]) -> None:
        if values:
            self._change(kind, values)

    def clear(self) -> None:
        self._change("entry", None)
        self._change("notice", None)

    def _change(self, kind: sessions.ItemKind, values: Collection[str] | None) -> None:
        change = (self._name, kind, values)

        def saved() -> None:
            with self._unsaved.changing, suppress(ValueError):
                self._unsaved.changes.remove(change)

        def save(db: Db) -> None:
            if values is None:
                sessions.clear(db, self._name, kind)
            else:
                sessions.add(db, self._name, kind, values, at=self._ctx.timestamp())
            db.after_commit(saved)

        if self._name:
            with self._unsaved.changing:
                self._unsaved.changes.append(change)
            self._ctx.store.write_soon(save)
