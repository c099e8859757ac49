"""The process in which the SDK speaks MCP. `echokeep mcp` relays to it, so that all editor windows share one.

`python -m daemon.mcp.host FD shared` serves every connection to a listening socket. Without `shared`, the socket is
the one connection to serve.
"""

import os
import socket
import sys
import traceback

import anyio
from anyio.abc import SocketListener, SocketStream, UNIXSocketStream

from daemon.mcp.connection import converse
from daemon.mcp.recording import record_if_outdated
from echokeep.base.home import Home

# Scripts start one headless run after another. Past this, the memory is worth more than the next quick start.
_LINGER_SECONDS = 15


class _SharedHost:
    def __init__(self, lifetime: anyio.CancelScope) -> None:
        self._lifetime, self._clients = lifetime, 0
        self._count(0)

    def _count(self, change: int) -> None:
        self._clients += change
        self._lifetime.deadline = float("inf") if self._clients else anyio.current_time() + _LINGER_SECONDS

    async def serve(self, stream: SocketStream) -> None:
        self._count(+1)
        try:
            await converse(stream)
        except Exception:  # one client's trouble must not end the others' sessions
            traceback.print_exc()
        finally:
            self._count(-1)


async def _main(given: socket.socket, *, listens: bool) -> None:
    async with anyio.create_task_group() as tasks:
        if listens:
            listener = await SocketListener.from_socket(given)
            tasks.start_soon(listener.serve, _SharedHost(tasks.cancel_scope).serve)
        else:
            tasks.start_soon(converse, await UNIXSocketStream.from_socket(given))
        tasks.start_soon(record_if_outdated, Home.from_environment())
        # Whoever started us holds the other end, and never writes.
        await anyio.wait_readable(sys.stdin.fileno())
        os._exit(0)


if __name__ == "__main__":
    _given = socket.socket(fileno=int(sys.argv[1]))
    anyio.run(lambda: _main(_given, listens=sys.argv[2:] == ["shared"]))
