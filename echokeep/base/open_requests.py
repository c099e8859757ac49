"""The requests that are being answered, so that background work can give way to them."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

# A steady stream of requests slows background work, and must not stop it.
_PATIENCE_SECONDS = 0.25


class OpenRequests:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._threads: list[int] = []

    @contextmanager
    def answering(self) -> Iterator[None]:
        with self._changed:
            self._threads.append(threading.get_ident())
        try:
            yield
        finally:
            with self._changed:
                self._threads.remove(threading.get_ident())
                self._changed.notify_all()

    def others(self) -> bool:
        """Whether another thread is answering one."""
        return bool(self._threads) and not set(self._threads) <= {threading.get_ident()}

    def give_way(self) -> None:
        """Return once no other thread is answering a request, or after a moment."""
        with self._changed:
            self._changed.wait_for(lambda: not self.others(), _PATIENCE_SECONDS)
