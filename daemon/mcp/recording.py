"""Records what the SDK answers at a session's opening, in each version of the protocol. See `openings.py`."""

import json
import socket

import anyio
from anyio.abc import UNIXSocketStream
from mcp_types import CLIENT_CAPABILITIES_META_KEY, CLIENT_INFO_META_KEY
from mcp_types.version import HANDSHAKE_PROTOCOL_VERSIONS, MODERN_PROTOCOL_VERSIONS

from daemon.mcp.connection import Lines, converse
from daemon.mcp.groups import GROUPS
from daemon.mcp.openings import OTHER_VERSION, VERSION_KEY, Openings, key_of
from daemon.mcp.server import declared
from daemon.protocol import Message
from echokeep.base.home import Home

_LISTS = ("tools/list", "prompts/list", "resources/list", "resources/templates/list")
_WHO = {"name": "echokeep", "version": "0"}


def _requests(version: str) -> dict[str, Message]:
    if version in MODERN_PROTOCOL_VERSIONS:
        meta = {VERSION_KEY: version, CLIENT_INFO_META_KEY: _WHO, CLIENT_CAPABILITIES_META_KEY: {}}
        return {method: {"_meta": meta} for method in ("server/discover", *_LISTS)}
    hello = {"protocolVersion": version, "capabilities": {}, "clientInfo": _WHO}
    return {"initialize": hello} | {method: {} for method in _LISTS}


async def _results(version: str, groups: list[str]) -> dict[str, Message]:
    ours, theirs = [await UNIXSocketStream.from_socket(end) for end in socket.socketpair()]
    lines, results = Lines(ours), {}
    async with anyio.create_task_group() as tasks, ours:
        tasks.start_soon(converse, theirs)
        await lines.write(json.dumps({"project": "", "agent": None, "groups": groups}) + "\n")
        for method, params in _requests(version).items():
            await lines.write(json.dumps({"jsonrpc": "2.0", "id": method, "method": method, "params": params}) + "\n")
            if result := json.loads(await anext(lines)).get("result"):
                results[method] = result
    return results


async def record_if_outdated(home: Home) -> None:
    openings = Openings(home)
    if openings.are_current():
        return
    results = {
        key_of(version, groups): await _results(version, groups)
        for groups in ([*GROUPS], [group for group in GROUPS if group != "extra"])
        for version in (*HANDSHAKE_PROTOCOL_VERSIONS, *MODERN_PROTOCOL_VERSIONS, OTHER_VERSION)
    }
    openings.save(results, {tool.function.__name__: tool.group for tool in declared()})
