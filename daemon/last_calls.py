"""When each client last started the MCP server or ran a hook, kept as the time of an empty file.

A row in the store would have every tool call wait for the one writer.
"""

import os
from contextlib import suppress
from datetime import UTC, datetime
from typing import Literal

from echokeep.api.clients import CLIENTS
from echokeep.base.home import Home

Channel = Literal["mcp", "hooks"]


def note(home: Home, client: str, channel: Channel, at: datetime) -> None:
    if client in CLIENTS:
        file, now = home.data_dir / "last-calls" / f"{client}.{channel}", at.timestamp()
        with suppress(OSError):  # a full disk must not cost the agent its answer
            if not file.exists():
                file.parent.mkdir(mode=0o700, exist_ok=True)
                file.touch(mode=0o600)
            os.utime(file, (now, now))


def latest(home: Home, client: str, channel: Channel) -> datetime | None:
    with suppress(OSError):
        return datetime.fromtimestamp(os.path.getmtime(home.data_dir / "last-calls" / f"{client}.{channel}"), UTC)
    return None
