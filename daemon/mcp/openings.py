"""The SDK's earlier answers to the requests with which a client opens a session.

The SDK takes a second or two to load, and a headless client does not wait that long for its tools. These answers
depend only on the request, the groups of tools and our code, so they can be given again meanwhile.
"""

import json
import os
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from daemon.protocol import Message
from echokeep import __version__
from echokeep.base.files import write_atomic

_METHODS = ("initialize", "server/discover", "tools/list", "prompts/list", "resources/list", "resources/templates/list")
_KEPT = 200


def _anonymous(value: object) -> object:
    """Without the client's name and version, which changes almost daily and bears on no answer."""
    if not isinstance(value, dict):
        return value
    return {key: _anonymous(part) for key, part in value.items() if not key.endswith("clientInfo")}


class Openings:
    def __init__(self, folder: Path, groups: list[str]) -> None:
        code = sorted(file.stat().st_mtime_ns for file in Path(__file__).parent.rglob("*.py"))
        self._folder, self._context = folder, [__version__, code, groups]

    def place_of(self, request: Message, opening: Message | None) -> Path | None:
        """Where the answer to this request is kept, if it is of a kind that is. `opening` is the `initialize`."""
        if request.get("method") not in _METHODS:
            return None
        asked = [self._context, opening and opening.get("params"), request["method"], request.get("params")]
        return self._folder / sha256(json.dumps([*map(_anonymous, asked)], sort_keys=True).encode()).hexdigest()[:32]

    def recall(self, place: Path) -> Message | None:
        with suppress(OSError, ValueError):
            answer = json.loads(place.read_bytes())
            return answer if isinstance(answer, dict) else None
        return None

    def keep(self, place: Path, answer: Message) -> None:
        answer = answer | {"id": None}
        if answer == self.recall(place):
            return
        with suppress(OSError):  # all that is lost is a quick start
            self._folder.mkdir(mode=0o700, exist_ok=True)
            write_atomic(place, json.dumps(answer).encode())
            for old in sorted(self._folder.iterdir(), key=os.path.getmtime)[:-_KEPT]:
                old.unlink()
