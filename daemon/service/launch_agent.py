"""A launchd LaunchAgent."""

import os
import plistlib
import re
from contextlib import suppress
from pathlib import Path

from daemon.service.platform import State, control, template
from echokeep.base.errors import EchokeepError
from echokeep.base.retry import retry

_LABEL = "local.echokeep"
_DOMAIN = f"gui/{os.getuid()}"
_SERVICE = f"{_DOMAIN}/{_LABEL}"


class Launchd:
    name, tool = "launchd", "launchctl"

    def answers(self) -> bool:
        with suppress(EchokeepError):
            return bool(control("launchctl", "print", _DOMAIN))
        return False

    def file(self) -> Path:
        return Path.home() / "Library/LaunchAgents" / f"{_LABEL}.plist"

    def render(self, command: list[str], environment: dict[str, str]) -> str:
        agent = plistlib.loads(template(self.name, self.file().name).encode())
        agent |= {"ProgramArguments": command, "EnvironmentVariables": environment}
        return plistlib.dumps(agent, sort_keys=False).decode()

    def start(self) -> None:
        control("launchctl", "enable", _SERVICE)
        with suppress(EchokeepError):  # it was not loaded
            self.stop()
        # `bootout` may return while the old process is still stopping, and `bootstrap` fails until it has.
        retry(
            lambda: control("launchctl", "bootstrap", _DOMAIN, str(self.file())), on=EchokeepError, attempts=15, pause=1
        )

    def stop(self) -> None:
        control("launchctl", "bootout", _SERVICE)

    def forget(self) -> None:
        """launchd reads the folder anew at each login."""

    def state(self) -> State:
        try:
            shown = control("launchctl", "print", _SERVICE)
        except EchokeepError:
            return State(False, None, "not loaded")
        pid, state = (re.search(rf"^\t{key} = (.+)$", shown, re.MULTILINE) for key in ("pid", "state"))
        return State(True, int(pid[1]) if pid else None, state[1] if state else "loaded")
