"""run, gc, job and queue."""

from collections import Counter
from typing import Annotated

import typer

from daemon import light_structlog
from daemon.cli.commands.status import print_jobs, print_status
from daemon.cli.frame import CURATE, OPERATE, RUN, DryRun, OnlyProject, command, group, send, where
from daemon.cli.output import draws_bars, emit, progress_bar, say, table
from echokeep.api.jobs import Collect, Collected, ListJobs, RunJob
from echokeep.api.queue import ListQueue, Queue, Retry
from echokeep.base.home import Home

app = typer.Typer()
job_commands = group(app, "job", OPERATE, "List and run the scheduled jobs.")
queue_commands = group(app, "queue", OPERATE, "List or retry the file changes that wait to be read.")


@command(app, "run", RUN)
def run(
    paths: Annotated[list[str] | None, typer.Argument(help="Projects to register first.")] = None,
    once: Annotated[bool, typer.Option("--once", help="Rescan, drain the queue, run every job and exit.")] = False,
) -> None:
    """Run the daemon in this terminal."""
    light_structlog.import_structlog()
    from daemon.lifecycle import run_daemon, run_once

    home, folders = Home.from_environment(), [where(path) for path in paths or ()]
    if not once:
        run_daemon(home, folders)
        emit({"stopped": True}, lambda _: None)
        return
    with progress_bar() as progress:
        reply = run_once(home, folders, progress, log_to_stderr=not draws_bars())
    emit(reply, print_status)
    if any(job.last_error for job in reply.jobs):
        raise typer.Exit(1)


def _print_collected(reply: Collected) -> None:
    moves = reply.transitions
    if reply.dry_run and moves:
        table(("Id", "From", "To", "Rule"), ((m["id"], m["from"], m["to"], m["rule"]) for m in moves))
    elif moves:
        totals = Counter((m["from"], m["to"], m["rule"]) for m in moves)
        table(("Entries", "From", "To", "Rule"), ((count, *move) for move, count in totals.most_common()))
    say(f"Examined {reply.examined} entries; {len(moves)} {'would move' if reply.dry_run else 'moved'}.")


@command(app, "gc", CURATE)
def collect(
    dry_run: DryRun = False,
    project: OnlyProject = None,
) -> None:
    """Age the memory now. Nothing is deleted.

    This runs the jobs `decay` and `graduation`.
    """
    emit(send(Collect(only=project and where(project), dry_run=dry_run)), _print_collected)


@command(job_commands, "list")
def list_jobs() -> None:
    """List the jobs, with their last and next runs."""
    emit(send(ListJobs()), print_jobs)


@command(job_commands, "run")
def run_job(name: Annotated[str, typer.Argument(help="See `job list`.")], dry_run: DryRun = False) -> None:
    """Run one job now."""
    reply = send(RunJob(name=name, dry_run=dry_run))
    emit(reply, "\n".join(f"{key}: {value}" for key, value in reply.items()))


def _print_queue(reply: Queue) -> None:
    rows = ((o.id, o.state, o.kind, o.attempts, o.path, o.error) for o in reply.observations)
    table(("Id", "State", "Kind", "Attempts", "Path", "Error"), rows, empty="The queue is empty.")


@command(queue_commands, "list")
def list_queue(
    confirmed: Annotated[bool, typer.Option("--confirmed", help="Include the latest confirmed ones.")] = False,
) -> None:
    """List pending, claimed and dead observations."""
    emit(send(ListQueue(confirmed=confirmed)), _print_queue)


@command(queue_commands, "retry")
def retry(ids: Annotated[list[int] | None, typer.Argument(help="By default every dead one.")] = None) -> None:
    """Try dead observations again."""
    reply = send(Retry(ids=tuple(ids or ())))
    emit(reply, f"Retried {reply.retried} observation(s).")
