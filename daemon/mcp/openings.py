"""The SDK's recorded answers to the requests with which a client opens a session.

The SDK takes a second or two to load, and a headless client does not wait that long for its tools. These answers
depend only on our code and the protocol's version, so they can be given while it loads. `recording.py` makes them.
"""

import json
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from zlib import crc32

import echokeep.api
from daemon.mcp.groups import is_whole_set
from daemon.protocol import Message
from echokeep.base.files import write_atomic
from echokeep.base.home import Home

VERSION_KEY = "io.modelcontextprotocol/protocolVersion"
# What the SDK answers a client that asks for a version which it does not know.
OTHER_VERSION = "0000-00-00"


def key_of(version: str, groups: Sequence[str]) -> str:
    return f"{version} {'whole' if is_whole_set(groups) else 'short'}"


def _code_stamp() -> int:
    files = (*Path(__file__).parent.rglob("*.py"), *Path(echokeep.api.__file__).parent.glob("*.py"))
    return crc32(str([echokeep.__version__, *sorted(file.stat().st_mtime_ns for file in files)]).encode())


class Openings:
    def __init__(self, home: Home) -> None:
        self.file = home.data_dir / "mcp-openings.json"

    @cached_property
    def _recorded(self) -> Message:
        with suppress(OSError, ValueError, LookupError, TypeError):
            recorded: Message = json.loads(self.file.read_bytes())
            if recorded["code"] == _code_stamp():
                return recorded
        return {}

    def are_current(self) -> bool:
        return bool(self._recorded)

    def save(self, results: dict[str, dict[str, Message]], groups: dict[str, str]) -> None:
        """`results` has each method's, under `key_of`. `groups` names each tool's."""
        with suppress(OSError):  # all that is lost is a quick start
            write_atomic(self.file, json.dumps({"code": _code_stamp(), "results": results, "groups": groups}).encode())

    def result(self, request: Message, handshake: Sequence[Message], groups: Sequence[str]) -> Message | None:
        """None for any request that is not as plain as the recorded one."""
        with suppress(LookupError, TypeError, AttributeError):
            method, asked, results = request["method"], request.get("params") or {}, self._recorded["results"]
            opening = request if method == "initialize" else next(iter(handshake), None)
            if opening:
                version = key_of(opening["params"]["protocolVersion"], groups)
                is_known = "initialize" in results.get(version, ())
                result: Message = results[version if is_known else key_of(OTHER_VERSION, groups)][method]
            else:
                result = results[key_of(asked["_meta"][VERSION_KEY], groups)][method]
            if method == "initialize":
                return result if asked["clientInfo"]["name"] and isinstance(asked["capabilities"], dict) else None
            if asked.get("cursor"):
                return None
            if method == "tools/list":
                return result | {"tools": [t for t in result["tools"] if self._recorded["groups"][t["name"]] in groups]}
            return result
        return None
