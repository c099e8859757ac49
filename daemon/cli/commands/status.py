"""status and doctor."""

import sys
import time
from typing import Annotated

import typer

from daemon.cli.commands.projects import print_projects
from daemon.cli.frame import OPERATE, command, send
from daemon.cli.output import emit, fail, mode, say, table
from echokeep.api.jobs import Jobs
from echokeep.api.projects import (
    Projects,
)
from echokeep.api.status import Examine, GetStatus, Status
from echokeep.base.errors import EchokeepError
from echokeep.base.findings import Finding
from echokeep.base.home import Home

app = typer.Typer()

_CLEAR_SCREEN = "\033[H\033[2J"


def print_jobs(reply: Jobs | Status) -> None:
    rows = (
        (
            job.name,
            job.last_run or "never",
            job.next_run or "on request",
            job.last_error or job.description,
        )
        for job in reply.jobs
    )
    table(("Job", "Last run", "Next run", ""), rows)


def _counts(counts: dict[str, int]) -> str:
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


def _print_findings(fixed: list[str], findings: list[Finding]) -> None:
    for repaired in fixed:
        say(f"Fixed: {repaired}")
    for finding in findings:
        say(f"{finding.severity}: {finding.code}  {finding.path or ''}", bold=True)
        say(f"  {finding.message}\n  Fix: {finding.fix}")
    if not findings:
        say("No findings.")


def _examine() -> list[Finding]:
    try:
        return send(Examine()).findings
    except EchokeepError as error:
        # A store or a config.toml that cannot be opened is the gravest finding, not a failure of the doctor.
        return [Finding.of(error)]


@command(app, "doctor", OPERATE)
def doctor(
    fix: Annotated[bool, typer.Option("--fix", help="First repair a damaged store from its last backup.")] = False,
) -> None:
    """Say what is wrong and how to fix it. Exits 1 if there is an error."""
    fixed = []
    if fix:
        from daemon.repair import repair

        fixed = repair(Home.from_environment())
    findings = _examine()
    reply = {"fixed": fixed, "findings": findings} if fix else {"findings": findings}
    emit(reply, lambda _: _print_findings(fixed, findings))
    if any(finding.severity == "error" for finding in findings):
        raise typer.Exit(1)
