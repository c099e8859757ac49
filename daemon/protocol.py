"""The control socket: one JSON line each way, with progress lines before the reply. Standard library only."""

import _socket
import json
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

from echokeep.base.errors import EchokeepError

# Every hook imports this module; `typing`, `pathlib` and the `socket` around `_socket` would be a third of its time.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

Message = dict[str, "Any"]
MAX_REQUEST_BYTES = 16 * 2**20
_MAX_ADDRESS_BYTES = 100

# What is being done, how much of it is done, and how much there is.
Progress = Callable[[str, int, int], None]


@contextmanager
def address(path: os.PathLike[str] | str) -> Iterator[str]:
    """A name for the socket that fits `sun_path`, however deep the home is."""
    if len(os.fsencode(path)) <= _MAX_ADDRESS_BYTES:
        yield str(path)
    elif sys.platform == "linux":
        folder = os.open(os.path.dirname(path), os.O_RDONLY)
        try:
            yield f"/proc/self/fd/{folder}/{os.path.basename(path)}"
        finally:
            os.close(folder)
    else:
        raise EchokeepError(
            "HOME_TOO_DEEP", "too long for a socket", fix="Set ECHOKEEP_HOME to a shorter path.", path=path
        )


def connect(path: os.PathLike[str] | str) -> _socket.socket | None:
    """None if no daemon listens there."""
    connection = _socket.socket(_socket.AF_UNIX)
    try:
        with address(path) as name:
            connection.connect(name)
    except (FileNotFoundError, ConnectionRefusedError):
        connection.close()
        return None
    except PermissionError:
        connection.close()
        raise EchokeepError(
            "SOCKET_FORBIDDEN",
            "this process may not connect to the daemon, as in an agent's sandbox",
            fix="Use the MCP tools, such as memory_search and memory_save, or run this outside the sandbox.",
            path=path,
        ) from None
    return connection


def request_too_large() -> EchokeepError:
    return EchokeepError("REQUEST_TOO_LARGE", f"a request holds at most {MAX_REQUEST_BYTES:,} bytes", fix="Send less.")


def encode(message: object) -> bytes:
    return json.dumps(message).encode() + b"\n"


def exchange(
    connection: _socket.socket, operation: str, arguments: Message, progress: Progress | None = None
) -> Message:
    request = encode({"operation": operation, "arguments": arguments})
    with closing(connection), open(connection.fileno(), "rb", closefd=False) as lines:
        if len(request) > MAX_REQUEST_BYTES:
            raise request_too_large()
        try:
            connection.sendall(request)
            for line in lines:
                message = json.loads(line)
                if "error" in message:
                    raise EchokeepError(**message["error"])
                if "reply" in message:
                    reply: Message = message["reply"]
                    return reply
                if progress:
                    progress(*message["progress"])
        except (ConnectionError, ValueError):
            pass
    raise EchokeepError("DAEMON_STOPPED", "the daemon stopped before it answered", fix="Run the command again.")
