"""service install, uninstall and status."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from daemon.cli.frame import RUN, command, group
from daemon.cli.output import emit, say
from echokeep.base.home import Home

if TYPE_CHECKING:
    from daemon.service.install import ServiceStatus

app = typer.Typer()
service_commands = group(app, "service", RUN, "Start the daemon at every login, under systemd or launchd.")

PlatformOption = Annotated[
    Literal["systemd", "launchd"] | None, typer.Option(case_sensitive=False, help="By default this machine's.")
]


@command(service_commands, "install")
def install(
    platform: PlatformOption = None,
    print_only: Annotated[bool, typer.Option("--print", help="Show the file, and change nothing.")] = False,
) -> None:
    """Install the service and start it. Run it again after an upgrade."""
    from daemon.service.install import choose, install_service, service_text

    chosen = choose(platform)
    reply = {"platform": chosen.name, "path": str(chosen.file()), "installed": not print_only}
    if print_only:
        text = service_text(chosen)
        emit(reply | {"content": text}, lambda _: print(text, end=""))
    else:
        file = install_service(Home.from_environment(), platform)
        emit(reply, f"Installed {file} and started it. It starts at every login.")


@command(service_commands, "uninstall")
def uninstall(platform: PlatformOption = None) -> None:
    """Stop the service and remove it. The store, the settings and the logs stay."""
    from daemon.service.install import choose, uninstall_service

    chosen, file = choose(platform), uninstall_service(Home.from_environment(), platform)
    reply = {"platform": chosen.name, "path": str(chosen.file()), "removed": file is not None}
    emit(reply, f"Stopped the service and removed {file}." if file else "The service is not installed.")


def _print_status(reply: "ServiceStatus") -> None:
    if not reply.installed:
        say("The service is not installed. Install it with `echokeep service install`.")
        return
    say(f"Service: running, pid {reply.pid}" if reply.running else "Service: not running", bold=True)
    say(f"File: {reply.path}\n{reply.platform}: {reply.state}")
    say(f"Starts at login: {'yes' if reply.enabled else 'no'}")
    if not reply.current:
        say("The file differs from what this installation and environment would write; see `service install --print`.")


@command(service_commands, "status")
def status(platform: PlatformOption = None) -> None:
    """Say whether the service is installed and running."""
    from daemon.service.install import service_status

    emit(service_status(platform), _print_status)
