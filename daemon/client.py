"""Calling an operation: in the daemon if one runs, else in this process."""

import time
from typing import Any, TypeVar

from daemon import light_structlog
from daemon.protocol import Progress, connect, exchange
from echokeep.api.messages import Request, as_json, reply_to
from echokeep.base.errors import EchokeepError
from echokeep.base.home import Home
from echokeep.base.locks import FileLock

_PATIENCE_SECONDS = 300


Reply = TypeVar("Reply")


def send(request: Request[Reply], progress: Progress | None = None) -> Reply:
    return reply_to(request, call(request.operation, as_json(request), progress))


def call(operation: str, arguments: dict[str, Any], progress: Progress | None = None) -> dict[str, Any]:
    """What `send` does, on JSON: for a request that another process has made."""
    home = Home.from_environment()
    lock = FileLock(home.write_lock)
    deadline = time.monotonic() + _PATIENCE_SECONDS
    # Whoever holds the lock is another command, or a daemon that will listen in a moment.
    while time.monotonic() < deadline:
        if connection := connect(home.socket):
            return exchange(connection, operation, arguments, progress)
        home.create()
        if lock.acquire(timeout=0.05):
            try:
                light_structlog.import_structlog()
                from daemon.offline import call_offline

                return call_offline(home, operation, arguments, progress)
            finally:
                lock.release()
    raise EchokeepError(
        "STORE_LOCKED",
        "another echokeep process has the store open and does not answer",
        fix="Wait for it, or stop it.",
        path=home.write_lock,
    )
