"""One client's connection to the SDK's server. It starts with a line that says whom it is for."""

import json
import sys
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Any, cast

import anyio
from anyio.abc import SocketStream
from anyio.streams.buffered import BufferedByteReceiveStream
from mcp.server.stdio import stdio_server

from daemon.mcp.link import caller
from daemon.mcp.server import server_for


class Lines:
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


async def converse(stream: SocketStream) -> None:
    async with stream:
        lines = Lines(stream)
        # The daemon connects and says nothing, to see whether we are there.
        if first := await anext(lines, None):
            whom = json.loads(first)
            caller.set((whom["project"], whom["agent"]))
            async with stdio_server(cast(Any, lines), cast(Any, lines)) as streams:
                await server_for(frozenset(whom["groups"])).converse(*streams)
