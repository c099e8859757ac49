"""Progress for a log or a pipe, where a bar cannot be drawn."""

import time

from daemon.protocol import Progress

_EVERY_SECONDS = 10


def now_and_then(report: Progress) -> Progress:
    """Passes a step on every ten seconds, so that short work says nothing."""
    last = time.monotonic()

    def sometimes(label: str, done: int, total: int) -> None:
        nonlocal last
        if time.monotonic() - last >= _EVERY_SECONDS:
            last = time.monotonic()
            report(label, done, total)

    return sometimes
