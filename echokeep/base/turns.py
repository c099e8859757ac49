"""A lock that is handed over in order of arrival, so that long work cannot starve short work."""

import threading
from collections import deque


class Turns:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._line: deque[int] = deque()

    @property
    def mine(self) -> bool:
        with self._changed:
            return bool(self._line) and self._line[0] == threading.get_ident()

    @property
    def awaited(self) -> bool:
        return len(self._line) > 1

    def take(self, timeout: float | None = None) -> bool:
        me = threading.get_ident()
        with self._changed:
            self._line.append(me)
            self._changed.notify_all()
            if self._changed.wait_for(lambda: self._line[0] == me, timeout):
                return True
            self._line.remove(me)
            return False

    def leave(self) -> None:
        with self._changed:
            self._line.popleft()
            self._changed.notify_all()

    def stays_free(self, seconds: float) -> bool:
        """Wait this long, unless somebody has or takes the lock: then wait for them to leave, and say no."""
        with self._changed:
            if not self._changed.wait_for(lambda: self._line, seconds):
                return True
            self._changed.wait_for(lambda: not self._line, seconds)
            return False

    def __enter__(self) -> None:
        self.take()

    def __exit__(self, *_: object) -> None:
        self.leave()
