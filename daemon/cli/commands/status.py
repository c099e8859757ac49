"""status and doctor."""

import typer

from daemon.cli.commands.projects import print_projects
from daemon.cli.frame import OPERATE, Reply, call, command
from daemon.cli.output import emit, say, table

app = typer.Typer()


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


@command(app, "status", OPERATE)
def status() -> None:
    """Show the daemon, its queue, its jobs and the projects."""
    emit(call("status"), print_status)


def print_findings(reply: Reply) -> None:
    for finding in reply["findings"]:
        say(f"{finding['severity']}: {finding['code']}  {finding['path'] or ''}", bold=True)
        say(f"  {finding['message']}\n  Fix: {finding['fix']}")
    if not reply["findings"]:
        say("No findings.")


@command(app, "doctor", OPERATE)
def doctor() -> None:
    """Say what is wrong and how to fix it. Exits 1 if there is an error."""
    reply = call("doctor")
    emit(reply, print_findings)
    if any(finding["severity"] == "error" for finding in reply["findings"]):
        raise typer.Exit(1)
