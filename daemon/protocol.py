"""The control socket: one JSON line each way, with progress lines before the reply. Standard library only."""

import json
import os
import socket
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from echokeep.errors import EchokeepError

MAX_REQUEST_BYTES = 16 * 2**20
_MAX_ADDRESS_BYTES = 100

# What is being done, how much of it is done, and how much there is.
Progress = Callable[[str, int, int], None]


@contextmanager
def address(path: Path) -> Iterator[str]:
    """A name for the socket that fits `sun_path`, however deep the home is."""
    if len(os.fsencode(path)) <= _MAX_ADDRESS_BYTES:
        yield str(path)
    elif sys.platform == "linux":
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            yield f"/proc/self/fd/{folder}/{path.name}"
        finally:
            os.close(folder)
    else:
        raise EchokeepError(
            "HOME_TOO_DEEP", "too long for a socket", fix="Set ECHOKEEP_HOME to a shorter path.", path=path
        )


def connect(path: Path, timeout: float | None = None) -> socket.socket | None:
    """None if no daemon listens there."""
    connection = socket.socket(socket.AF_UNIX)
    connection.settimeout(timeout)
    try:
        with address(path) as name:
            connection.connect(name)
    except (FileNotFoundError, ConnectionRefusedError):
        connection.close()
        return None
    return connection


def encode(message: object) -> bytes:
    return json.dumps(message).encode() + b"\n"


def exchange(
    connection: socket.socket, operation: str, arguments: dict[str, Any], progress: Progress | None = None
) -> dict[str, Any]:
    request = encode({"operation": operation, "arguments": arguments})
    with connection, connection.makefile("rb") as lines:
        if len(request) > MAX_REQUEST_BYTES:
            raise EchokeepError(
                "REQUEST_TOO_LARGE", f"a request holds at most {MAX_REQUEST_BYTES:,} bytes", fix="Send less."
            )
        try:
            connection.sendall(request)
            for line in lines:
                message = json.loads(line)
                if "error" in message:
                    raise EchokeepError(**message["error"])
                if "reply" in message:
                    reply: dict[str, Any] = message["reply"]
                    return reply
                if progress:
                    progress(*message["progress"])
        except (ConnectionError, ValueError):
            pass
    raise EchokeepError("DAEMON_STOPPED", "the daemon stopped before it answered", fix="Run the command again.")
