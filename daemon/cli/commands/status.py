"""status and doctor."""

import sys
import time
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from daemon.cli.commands.projects import print_projects
from daemon.cli.frame import DAILY, OPERATE, command, send, where
from daemon.cli.output import emit, fail, mode, say, table
from echokeep.api.findings import ListOthersFindings
from echokeep.api.jobs import Jobs
from echokeep.api.projects import (
    ListProjects,
    Projects,
)
from echokeep.api.status import Examine, GetStatus, Status
from echokeep.base.checkouts import enclosing_root
from echokeep.base.errors import EchokeepError
from echokeep.base.findings import Finding
from echokeep.base.home import Home

if TYPE_CHECKING:
    from daemon.setup.wiring import Wiring

app = typer.Typer()

_CLEAR_SCREEN = "\033[H\033[2J"


def print_jobs(reply: Jobs | Status) -> None:
    rows = (
        (
            job.name,
            job.last_run or "never",
            job.next_run or "on request",
            # Wrapped descriptions would push the rest of a status off the screen.
            job.last_error or (job.description if isinstance(reply, Jobs) else ""),
        )
        for job in reply.jobs
    )
    table(("Job", "Last run", "Next run", ""), rows)


def _counts(counts: Mapping[Any, int]) -> str:
    return ", ".join(f"{count} {name}" for name, count in counts.items())


def print_status(reply: Status) -> None:
    daemon, model = reply.daemon, reply.model
    say(f"Daemon: running, pid {daemon.pid}" if daemon.running else "Daemon: not running", bold=True)
    for problem in daemon.problems:
        say(f"  ! {problem}")
    say(f"Queue: {_counts(reply.queue)}")
    state = model.error or f"{'loaded' if model.loaded else 'not loaded'}, {model.waiting} entries waiting"
    say(f"Model: {model.name}, {state}" if model.name else "Model: off")
    say(f"Findings: {_counts(reply.findings)}\n")
    print_projects(Projects(reply.projects))
    say()
    print_jobs(reply)


def _watch(interval: float) -> None:
    while True:
        try:
            reply = send(GetStatus())
        except EchokeepError as error:
            # A daemon that restarts is just what someone watching wants to see through.
            fail(error)
        else:
            if not mode.json:
                print(_CLEAR_SCREEN if sys.stdout.isatty() else "", end="")
                say(time.strftime("%Y-%m-%d %H:%M:%S"))
            emit(reply, print_status)
        sys.stdout.flush()
        time.sleep(interval)


@command(app, "status", OPERATE)
def status(
    watch: Annotated[
        bool, typer.Option("--watch", help="Refresh until Ctrl-C; with --json, a line each time.")
    ] = False,
    interval: Annotated[float, typer.Option(min=0.1, max=86400, help="Seconds between refreshes.")] = 2,
) -> None:
    """Show the daemon, its queue, its jobs and the projects."""
    if watch:
        _watch(interval)
    else:
        emit(send(GetStatus()), print_status)


def _print_findings(fixed: list[str], findings: list[Finding], of_others: set[Finding]) -> None:
    for repaired in fixed:
        say(f"Fixed: {repaired}")
    for finding in findings:
        if finding not in of_others:
            say(f"{finding.severity}: {finding.code}  {finding.path or ''}", bold=True)
            say(f"  {finding.message}\n  Fix: {finding.fix}")
    counted = Counter(finding.severity for finding in findings if finding in of_others)
    if counted.total() == len(findings):
        say("No findings here." if counted else "No findings.")
    if counted:
        say(f"Other projects: {_counts(counted)}. `echokeep doctor --all` lists them.")


def _print_clients(clients: list["Wiring"]) -> None:
    if not clients:
        return
    say()
    rows = (
        (each.name, each.server or "", each.server_called_at or "never", each.hooks, each.hooks_called_at or "never")
        for each in clients
    )
    table(("Client", "MCP server", "Last started", "Hooks", "Last called"), rows)
    if any({each.server, each.hooks} - {"current", None} for each in clients):
        say("`echokeep setup` adds what is missing or outdated, and says why a file is unusable.")
    if any(each.name == "Codex" and each.hooks == "current" and not each.hooks_called_at for each in clients):
        say("Codex runs the hooks only after you have trusted them with /hooks.")


def _others_findings() -> set[Finding]:
    try:
        return set(send(ListOthersFindings(project=where(None))).findings)
    except (EchokeepError, OSError):  # among the findings already
        return set()


def _project_here() -> Path | None:
    try:
        known = [path for project in send(ListProjects()).projects for path in (project.path, *project.worktrees)]
        return enclosing_root(Path.cwd(), known.__contains__)
    except (EchokeepError, OSError):
        return None


def _examine() -> list[Finding]:
    try:
        return send(Examine()).findings
    except EchokeepError as error:
        # A store or a config.toml that cannot be opened is the gravest finding, not a failure of the doctor.
        return [Finding.of(error)]


@command(app, "doctor", DAILY)
def doctor(
    fix: Annotated[bool, typer.Option("--fix", help="First repair a damaged store from its last backup.")] = False,
    everywhere: Annotated[bool, typer.Option("--all", help="List other projects' findings too.")] = False,
) -> None:
    """Say what is wrong, and how to fix it.

    It also shows which clients are connected. Exits 1 if any project has an error.
    """
    from daemon.setup.wiring import missing_daemon, wirings

    home, fixed = Home.from_environment(), []
    if fix:
        from daemon.repair import repair

        fixed = repair(home)
    findings, clients = _examine(), wirings(home, _project_here())

    def for_people(_: object) -> None:
        _print_findings(fixed, findings, set() if everywhere else _others_findings())
        _print_clients(clients)
        if clients and (advice := missing_daemon(home)):
            say(advice)

    emit({**({"fixed": fixed} if fix else {}), "findings": findings, "clients": clients}, for_people)
    if any(finding.severity == "error" for finding in findings):
        raise typer.Exit(1)
