"""What the two Inner Flame hooks share: who is calling, and getting a ruling with or without a daemon."""

import json
import re
import signal
import sys
from collections.abc import Sequence
from pathlib import Path

from daemon.hooks.exchange import ask
from echokeep.api.hooks import Ruling
from echokeep.api.messages import Request, as_json, reply_to
from echokeep.base.files import read_text
from echokeep.base.home import Home
from echokeep.features.flame.tasks import DEFAULT_TEAMS, is_gated

# A process of our own has the store to open first.
CHILD_SECONDS = 25
_CHILD = (
    "import json, sys; sys.path.insert(0, sys.argv[1]); from daemon.client import call; "
    "print(json.dumps(call(*json.load(sys.stdin))))"
)


def callers(transcript: str, names: Sequence[str]) -> list[str]:
    """Every name that the calling agent may go by."""
    in_transcript = re.findall(r"/subagents/([^/]+)/", transcript)
    return [*in_transcript[-1:], *names]


def is_wanted(team: str, switch: str | None = None) -> bool:
    """A first look at the settings, so that a team which is not gated waits for nothing."""
    import tomllib

    table = tomllib.loads(read_text(Home.from_environment().config, limit=2**20) or "").get("flame", {})
    return bool(table.get(switch, True)) and is_gated(team, table.get("teams", DEFAULT_TEAMS))


def ruling(request: Request[Ruling]) -> Ruling:
    if reply := ask(request):
        return reply
    import subprocess

    signal.setitimer(signal.ITIMER_REAL, CHILD_SECONDS + 1)
    # -P keeps the project's own modules, in the working directory, off the import path.
    done = subprocess.run(
        [sys.executable, "-P", "-c", _CHILD, Path(__file__).parents[2]],
        input=json.dumps([request.operation, as_json(request)]).encode(),
        capture_output=True,
        timeout=CHILD_SECONDS,
    )
    if done.returncode:
        raise ChildProcessError(done.stderr.decode(errors="replace").strip().rpartition("\n")[2])
    return reply_to(request, json.loads(done.stdout))
