"""The daemon's long-running threads. One that ends is started again, so the process is never alive and deaf."""

import threading
import time
from collections.abc import Callable

import structlog

from echokeep.base.errors import explain
from echokeep.model.propose import clean

log = structlog.get_logger()

# A loop calls its argument each time round, to show that it makes progress.
Loop = Callable[[Callable[[], None]], None]
_FIRST_PAUSE, _LONGEST_PAUSE = 0.1, 10
_STEADY_SECONDS = 60


class Supervised:
    def __init__(self, name: str, loop: Loop, stopping: threading.Event) -> None:
        self.name = name
        self.error: str | None = None
        self._last_beat = time.monotonic()
        self._beats = 0
        self._loop, self._stopping = loop, stopping
        self.thread = threading.Thread(target=self._supervise, name=name, daemon=True)

    def _beat(self) -> None:
        self._last_beat = time.monotonic()
        self._beats += 1
        # Only a whole round shows recovery: a loop that fails each time gets as far as its first beat.
        if self._beats > 1:
            self.error = None

    def _supervise(self) -> None:
        pause = _FIRST_PAUSE
        while not self._stopping.is_set():
            started = self._last_beat = time.monotonic()
            self._beats = 0
            try:
                self._loop(self._beat)
                if not self._stopping.is_set():
                    raise RuntimeError("its loop ended")
            except BaseException as error:
                problem = explain(error)
                self.error = clean(str(problem))
                log.error(
                    "thread.restarted",
                    thread=self.name,
                    code=problem.code,
                    error=self.error,
                    exc_info=problem.code == "INTERNAL_ERROR",
                )
            pause = _FIRST_PAUSE if time.monotonic() - started > _STEADY_SECONDS else min(pause * 2, _LONGEST_PAUSE)
            self._stopping.wait(pause)

    def is_stuck(self, patience: float) -> bool:
        """Nothing but a new process cures this: Python cannot end a thread."""
        started = self.thread.ident is not None
        return started and (not self.thread.is_alive() or time.monotonic() - self._last_beat > patience)
