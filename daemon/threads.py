"""The daemon's long-running threads. One that ends is started again, so the process is never alive and deaf."""

import threading
import time
from collections.abc import Callable

import structlog

from echokeep.errors import explain

log = structlog.get_logger()

# A loop calls its argument each time round, to show that it makes progress.
Loop = Callable[[Callable[[], None]], None]
_LONGEST_PAUSE = 10


class Supervised:
    def __init__(self, name: str, loop: Loop, stopping: threading.Event) -> None:
        self.name = name
        self.last_beat = time.monotonic()
        self.error: str | None = None
        self._loop, self._stopping = loop, stopping
        self.thread = threading.Thread(target=self._supervise, name=name, daemon=True)

    def _beat(self) -> None:
        self.last_beat, self.error = time.monotonic(), None

    def _supervise(self) -> None:
        pause = 0.1
        while not self._stopping.is_set():
            started = time.monotonic()
            try:
                self._loop(self._beat)
            except BaseException as error:
                problem = explain(error)
                self.error = str(problem)
                log.error(
                    "thread.restarted",
                    thread=self.name,
                    code=problem.code,
                    error=self.error,
                    exc_info=problem.code == "INTERNAL_ERROR",
                )
            pause = 0.1 if time.monotonic() - started > 60 else min(pause * 2, _LONGEST_PAUSE)
            self._stopping.wait(pause)

    def problem(self, patience: float) -> str | None:
        if self.error:
            return f"the {self.name} is failing: {self.error}"
        if not self.thread.is_alive() or time.monotonic() - self.last_beat > patience:
            return f"the {self.name} makes no progress"
        return None
