"""A systemd user unit."""

import os
import re
import shlex
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from string import Template

from daemon.service.platform import State, control, template
from echokeep.base.errors import EchokeepError

_UNIT = "echokeep.service"
# Older releases warn about these keys, and can only wait the same time before each restart.
_BACKOFF_SINCE = 254
_BACKOFF, _FIXED_WAIT = "RestartSec=2\nRestartSteps=8\nRestartMaxDelaySec=5min", "RestartSec=30"
_ESCAPED = re.compile(r"""["'\\\x00-\x1f\x7f]""")


def _quoted(word: str) -> str:
    return '"' + _ESCAPED.sub(lambda found: f"\\x{ord(found[0]):02x}", word).replace("%", "%%") + '"'


def _systemctl(*arguments: str) -> str:
    return control("systemctl", "--user", *arguments)


def _has_backoff() -> bool:
    try:
        version = re.match(r"systemd (\d+)", control("systemctl", "--version"))
    except EchokeepError:
        return False
    return bool(version and int(version[1]) >= _BACKOFF_SINCE)


class Systemd:
    name, tool = "systemd", "systemctl"

    @cached_property
    def _unit_path(self) -> list[Path]:
        """The folders in which the running manager looks for units; none if there is no manager."""
        with suppress(EchokeepError, ValueError):
            return list(map(Path, shlex.split(_systemctl("show", "--property=UnitPath", "--value"))))
        return []

    def answers(self) -> bool:
        return bool(self._unit_path)

    def file(self) -> Path:
        # The manager has an environment of its own, so the shell's XDG_CONFIG_HOME may mean nothing to it.
        if control_folder := next((folder for folder in self._unit_path if folder.name == "user.control"), None):
            return control_folder.with_name("user") / _UNIT
        return Path(os.environ.get("XDG_CONFIG_HOME") or "~/.config").expanduser().absolute() / "systemd/user" / _UNIT

    def render(self, command: list[str], environment: dict[str, str]) -> str:
        if _ESCAPED.search(command[0]):
            # systemd takes these characters in an argument, but not in the program's own path.
            command = ["/bin/sh", "-c", 'exec "$@"', "sh", *command]
        return Template(template(self.name, _UNIT)).substitute(
            command=" ".join(map(_quoted, command)),
            environment="\n".join(f"Environment={_quoted(f'{name}={value}')}" for name, value in environment.items()),
            backoff=_BACKOFF if _has_backoff() else _FIXED_WAIT,
        )

    def _change_links(self, *arguments: str) -> None:
        # In some setups `systemctl` makes the links itself, and must then look where the manager does.
        control("systemctl", "--user", *arguments, env=os.environ | {"XDG_CONFIG_HOME": str(self.file().parents[2])})

    def start(self) -> None:
        _systemctl("daemon-reload")
        self._change_links("enable", _UNIT)
        _systemctl("restart", _UNIT)

    def stop(self) -> None:
        self._change_links("disable", "--now", _UNIT)

    def forget(self) -> None:
        # With no systemd to talk to, there is nothing that remembers the unit.
        with suppress(EchokeepError):
            _systemctl("daemon-reload")

    def state(self) -> State:
        try:
            shown = _systemctl("show", _UNIT, "--property=UnitFileState,ActiveState,SubState,MainPID")
        except EchokeepError as error:
            return State(False, None, error.message)
        values = dict(re.findall(r"^(\w+)=(.*)$", shown, re.MULTILINE))
        return State(
            values.get("UnitFileState") == "enabled",
            int(values.get("MainPID") or 0) or None,
            f"{values.get('ActiveState', 'unknown')} ({values.get('SubState', 'unknown')})",
        )
