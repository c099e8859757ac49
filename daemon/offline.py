"""With no daemon running, a command catches up on its project's files and calls the operation itself."""

from typing import Any

from daemon.app import open_app
from daemon.dispatch import dispatch
from daemon.protocol import Progress
from echokeep.base.home import Home


def call_offline(home: Home, operation: str, arguments: dict[str, Any], progress: Progress | None) -> dict[str, Any]:
    """The caller holds the write lock."""
    with open_app(home, to_stderr=False) as app:
        return dispatch(app, operation, arguments, progress)
