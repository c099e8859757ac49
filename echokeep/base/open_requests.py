"""The requests that are being answered, so that background work can give way to them."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

# A steady stream of requests slows background work, and must not stop it.
_PATIENCE_SECONDS = 0.25
# A request that has been open this long is bulk work itself, and may be waiting for the very job that would give way.
_QUICK_SECONDS = 2


class OpenRequests:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._changed = threading.Condition()
        self._clock = clock
        self._open: list[tuple[int, float]] = []  # each one's thread, and when it began

    @contextmanager
    def answering(self) -> Iterator[None]:
        request = threading.get_ident(), self._clock()
        with self._changed:
            self._open.append(request)
        try:
            yield
        finally:
            with self._changed:
                self._open.remove(request)
                self._changed.notify_all()

    def others(self) -> bool:
        """Whether another thread is answering one that may still be quick."""
        ours, since = threading.get_ident(), self._clock() - _QUICK_SECONDS
        return any(thread != ours and began > since for thread, began in self._open.copy())

    def give_way(self) -> None:
        """Return once no other thread is answering such a request, or after a moment."""
        with self._changed:
            self._changed.wait_for(lambda: not self.others(), _PATIENCE_SECONDS)
