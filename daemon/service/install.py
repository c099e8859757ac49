"""Installing, removing and inspecting the user service."""

import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

from daemon.executable import command_line
from daemon.protocol import connect
from daemon.service.launch_agent import Launchd
from daemon.service.platform import Platform
from daemon.service.systemd_unit import Systemd
from daemon.setup.launch import carried_environment
from echokeep.base.errors import EchokeepError
from echokeep.base.files import write_atomic
from echokeep.base.home import Home

# The daemon finds these clients' transcripts and instruction files by them.
_TRANSCRIPT_VARIABLES = ("CODEX_HOME", "GEMINI_CLI_HOME")


@dataclass
class ServiceStatus:
    platform: str
    path: str
    installed: bool
    current: bool  # the file is what `service install` would write now
    enabled: bool
    running: bool
    pid: int | None
    state: str


def choose(name: str | None = None) -> Platform:
    """The named platform, or this machine's."""
    return Launchd() if name == "launchd" or (not name and sys.platform == "darwin") else Systemd()


def service_text(platform: Platform) -> str:
    command = [*command_line(), "run"]
    environment = carried_environment(*_TRANSCRIPT_VARIABLES)
    for word in (*command, *environment.values()):
        if any(letter < " " or "\ud800" <= letter <= "\udfff" for letter in word):
            raise EchokeepError(
                "SERVICE_PATH_INVALID",
                f"{word!a} holds a control character or is not UTF-8",
                fix="Rename the folder.",
            )
    return platform.render(command, environment)


def install_service(home: Home, platform_name: str | None = None) -> Path:
    """Write the file and start the service. A second time restarts it, which is how an upgrade takes effect."""
    platform = choose(platform_name)
    file, text = platform.file(), service_text(platform).encode()
    if not shutil.which(platform.tool):
        raise EchokeepError(
            "SERVICE_UNAVAILABLE",
            f"this machine has no `{platform.tool}`",
            fix="Have your own supervisor start `echokeep run`; `service install --print` shows the file.",
        )
    if connection := connect(home.socket):
        connection.close()
        if not platform.state().pid:
            raise EchokeepError(
                "ALREADY_RUNNING",
                "a daemon that is not the service is running in this home",
                fix="Stop it (`echokeep status` gives its pid), then install again.",
                path=home.data_dir,
            )
    if _bytes(file) != text:
        _keep_copy(home, file)
        file.parent.mkdir(parents=True, exist_ok=True)
        write_atomic(file, text, mode=0o644)
    platform.start()
    return file


def uninstall_service(home: Home, platform_name: str | None = None) -> Path | None:
    """Stop the service and remove its file; None if there was none. The store and the logs stay."""
    platform = choose(platform_name)
    file = platform.file()
    if not file.exists():
        return None
    try:
        platform.stop()
    except EchokeepError:
        # A service that never loaded cannot be stopped, and its file must still be removable.
        if platform.state().pid:
            raise
    _keep_copy(home, file)
    file.unlink()
    platform.forget()
    return file


def service_status(platform_name: str | None = None) -> ServiceStatus:
    platform = choose(platform_name)
    installed, state = _bytes(platform.file()), platform.state()
    return ServiceStatus(
        platform.name,
        str(platform.file()),
        installed is not None,
        installed == service_text(platform).encode(),
        state.enabled,
        state.pid is not None,
        state.pid,
        state.detail,
    )


def _bytes(file: Path) -> bytes | None:
    return file.read_bytes() if file.exists() else None


def _keep_copy(home: Home, file: Path) -> None:
    """Someone may have edited the file by hand."""
    if old := _bytes(file):
        home.create()
        write_atomic(home.data_dir / f"{file.name}.previous", old)
