"""What installing needs from systemd or launchd, and what the two share."""

import subprocess
from pathlib import Path
from typing import NamedTuple, Protocol

from echokeep.base.errors import EchokeepError

_PATIENCE_SECONDS = 120


class State(NamedTuple):
    enabled: bool  # starts at login
    pid: int | None
    detail: str  # in the platform's own words


class Platform(Protocol):
    name: str
    tool: str

    def answers(self) -> bool:
        """Whether this user has a service manager at all, which one in a container has not."""

    def file(self) -> Path: ...

    def render(self, command: list[str], environment: dict[str, str]) -> str: ...

    def start(self) -> None:
        """Load the file, start at every login, and start or restart now."""

    def stop(self) -> None:
        """Stop, and no longer start at login."""

    def forget(self) -> None:
        """Take note that the file is gone."""

    def state(self) -> State: ...


def template(folder: str, name: str) -> str:
    # A wheel has the templates in this package; a checkout has them at its top.
    here = Path(__file__).parent
    return ((here if (here / folder).is_dir() else here.parents[1]) / folder / name).read_text(encoding="utf-8")


def control(*command: str, env: dict[str, str] | None = None) -> str:
    """Run `systemctl` or `launchctl`, and return what it printed."""
    try:
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, errors="replace", env=env, timeout=_PATIENCE_SECONDS
        )
    except subprocess.TimeoutExpired:
        reason = f"no answer in {_PATIENCE_SECONDS} s"
    except OSError as error:
        reason = str(error.strerror)
    else:
        if not done.returncode:
            return done.stdout
        reason = " ".join(done.stderr.split()) or f"exit code {done.returncode}"
    raise EchokeepError(
        "SERVICE_FAILED",
        f"`{' '.join(command)}` failed: {reason}",
        fix="See `echokeep logs`. Without a login session, as in a container, use `echokeep run` instead.",
    )
