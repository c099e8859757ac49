"""status and doctor."""

import sys
import time
from typing import Annotated

import typer

from daemon.cli.commands.projects import print_projects
from daemon.cli.frame import OPERATE, Reply, call, command
from daemon.cli.output import emit, fail, mode, say, table
from echokeep.base.errors import EchokeepError
from echokeep.base.home import Home

app = typer.Typer()

_CLEAR_SCREEN = "\033[H\033[2J"


def print_jobs(reply: Reply) -> None:
    rows = (
        (
            job["name"],
            job["last_run"] or "never",
            job["next_run"] or "on request",
            job["last_error"] or job["description"],
        )
        for job in reply["jobs"]
    )
    table(("Job", "Last run", "Next run", ""), rows)


def _counts(counts: Reply) -> str:
    return ", ".join(f"{count} {name}" for name, count in counts.items())


def print_status(reply: Reply) -> None:
    daemon, model = reply["daemon"], reply["model"]
    say(f"Daemon: running, pid {daemon['pid']}" if daemon["running"] else "Daemon: not running", bold=True)
    for problem in daemon["problems"]:
        say(f"  ! {problem}")
    say(f"Queue: {_counts(reply['queue'])}")
    state = model["error"] or f"{'loaded' if model['loaded'] else 'not loaded'}, {model['waiting']} entries waiting"
    say(f"Model: {model['name']}, {state}" if model["name"] else "Model: off")
    say(f"Findings: {_counts(reply['findings'])}\n")
    print_projects(reply)
    say()
    print_jobs(reply)


def _watch(interval: float) -> None:
    while True:
        try:
            reply = call("status")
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
        emit(call("status"), print_status)


def print_findings(reply: Reply) -> None:
    for repaired in reply.get("fixed", ()):
        say(f"Fixed: {repaired}")
    for finding in reply["findings"]:
        say(f"{finding['severity']}: {finding['code']}  {finding['path'] or ''}", bold=True)
        say(f"  {finding['message']}\n  Fix: {finding['fix']}")
    if not reply["findings"]:
        say("No findings.")


def _examine() -> Reply:
    try:
        return call("doctor")
    except EchokeepError as error:
        # A store or a config.toml that cannot be opened is the gravest finding, not a failure of the doctor.
        return {"findings": [error.as_json() | {"severity": "error", "line": None}]}


@command(app, "doctor", OPERATE)
def doctor(
    fix: Annotated[bool, typer.Option("--fix", help="First repair a damaged store from its last backup.")] = False,
) -> None:
    """Say what is wrong and how to fix it. Exits 1 if there is an error."""
    reply: Reply = {}
    if fix:
        from daemon.repair import repair

        reply["fixed"] = repair(Home.from_environment())
    reply |= _examine()
    emit(reply, print_findings)
    if any(finding["severity"] == "error" for finding in reply["findings"]):
        raise typer.Exit(1)
