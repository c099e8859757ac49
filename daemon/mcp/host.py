"""The process in which the SDK speaks MCP. `echokeep mcp` relays to it, so that all editor windows share one.

`python -m daemon.mcp.host FD shared` serves every connection to a listening socket. Without `shared`, the socket is
the one connection to serve. A connection starts with a line that says whom it is for.
"""

import json
import os
import socket
import sys
import traceback
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Any, cast

import anyio
from anyio.abc import SocketListener, SocketStream, UNIXSocketStream
from anyio.streams.buffered import BufferedByteReceiveStream
from mcp.server.stdio import stdio_server

from daemon.mcp.link import caller
from daemon.mcp.server import server_for

# Scripts start one headless run after another. Past this, the memory is worth more than the next quick start.
_LINGER_SECONDS = 15


class _Lines:
    """A connection as the text file that the SDK's stdio transport reads and writes."""

    def __init__(self, stream: SocketStream) -> None:
        self._stream, self._buffered = stream, BufferedByteReceiveStream(stream)

    def __aiter__(self) -> AsyncIterator[str]:
        return self

    async def __anext__(self) -> str:
        try:
            return (await self._buffered.receive_until(b"\n", sys.maxsize)).decode(errors="replace")
        except (anyio.IncompleteRead, anyio.BrokenResourceError):
            raise StopAsyncIteration from None

    async def write(self, text: str) -> None:
        with suppress(anyio.BrokenResourceError):
            await self._stream.send(text.encode())

    async def flush(self) -> None:
        pass


async def _converse(stream: SocketStream) -> None:
    async with stream:
        lines = _Lines(stream)
        # The daemon connects and says nothing, to see whether we are there.
        if first := await anext(lines, None):
            whom = json.loads(first)
            caller.set((whom["project"], whom["agent"]))
            async with stdio_server(cast(Any, lines), cast(Any, lines)) as streams:
                await server_for(frozenset(whom["groups"])).converse(*streams)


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
            await _converse(stream)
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
            tasks.start_soon(_converse, await UNIXSocketStream.from_socket(given))
        # Whoever started us holds the other end, and never writes.
        await anyio.wait_readable(sys.stdin.fileno())
        os._exit(0)


if __name__ == "__main__":
    _given = socket.socket(fileno=int(sys.argv[1]))
    anyio.run(lambda: _main(_given, listens=sys.argv[2:] == ["shared"]))
