"""Whether each client on this machine is connected, for `doctor`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from daemon import last_calls
from daemon.protocol import connect
from daemon.setup.config_file import edit_file
from daemon.setup.harnesses import HOOKS_PART, SERVER, Choices, Harness, Part, harnesses
from echokeep.base.errors import EchokeepError
from echokeep.base.home import Home

State = Literal["current", "outdated", "missing", "unusable"]


@dataclass
class Wiring:
    name: str
    server: State | None  # None for a client that has one for each project, outside a project
    hooks: State | None
    server_called_at: str | None
    hooks_called_at: str | None


def _state(part: Part) -> State:
    """Current is what `setup` would leave as it is."""
    try:
        if edit_file(part.path, part.add, dry_run=True, within=part.within) == "unchanged":
            return "current"
        is_ours = edit_file(part.path, part.remove, dry_run=True, within=part.within) != "unchanged"
    except (EchokeepError, OSError):
        return "unusable"
    return "outdated" if is_ours else "missing"


def _wiring(home: Home, harness: Harness) -> Wiring:
    states = {part.what: _state(part) for part in harness.parts}
    called = (last_calls.latest(home, harness.client, "mcp"), last_calls.latest(home, harness.client, "hooks"))
    server_at, hooks_at = (moment.strftime("%Y-%m-%dT%H:%M:%SZ") if moment else None for moment in called)
    return Wiring(harness.name, states.get(SERVER), states.get(HOOKS_PART), server_at, hooks_at)


def wirings(home: Home, project: Path | None) -> list[Wiring]:
    known = harnesses(home, [project] if project else [], Choices(allow=False))
    return [_wiring(home, harness) for harness in known if harness.found]


def missing_daemon(home: Home) -> str | None:
    """Advice for when no daemon answers, since the hooks are then silent however well they are installed."""
    if connection := connect(home.socket):
        connection.close()
        return None
    return "No daemon runs, so agents are told no lessons. Start one with `echokeep service install` or `echokeep run`."
