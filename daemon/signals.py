"""Signals, and the deadline that ends a stop which some thread holds up."""

import os
import queue
import signal
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn

import structlog

log = structlog.get_logger()

# Below the 30 s after which both service files have the process killed.
_STOP_SECONDS = 15
_LAST_WORDS_SECONDS = 5


def exit_now(code: int, last_words: Callable[[], object]) -> NoReturn:
    """End the process whatever its threads are doing. That is as safe as `kill -9`: transactions roll back."""
    # In a thread of its own, since it may need the very lock that is stuck.
    speaker = threading.Thread(target=last_words, daemon=True)
    speaker.start()
    speaker.join(_LAST_WORDS_SECONDS)
    os._exit(code)


class Signals:
    """A handler may interrupt its thread inside any lock, so these only use `SimpleQueue`, which is reentrant."""

    def __init__(self) -> None:
        self.stop_asked = False
        self._received: queue.SimpleQueue[int] = queue.SimpleQueue()
        self._stops: queue.SimpleQueue[int] = queue.SimpleQueue()  # exit codes
        threading.Thread(target=self._enforce_stop, name="deadline", daemon=True).start()
        for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
            signal.signal(number, self._handle)

    def _handle(self, number: int, _frame: object) -> None:
        if number != signal.SIGHUP:
            self.stop_asked = True
            self._stops.put(0)
        self._received.put(number)

    def wait(self, timeout: float) -> int | None:
        try:
            return self._received.get(timeout=timeout)
        except queue.Empty:
            return None

    def start_deadline(self) -> None:
        """For a stop that no signal asked for, and that is therefore a failure."""
        if not self.stop_asked:
            self._stops.put(1)

    def _enforce_stop(self) -> None:
        code = self._stops.get()
        # Asking a second time ends the wait.
        with suppress(queue.Empty):
            self._stops.get(timeout=_STOP_SECONDS)
        exit_now(code, lambda: log.warning("daemon.stopped", forced=True))
