"""Checks of the daemon's own work."""

from collections.abc import Iterator

from echokeep.base.errors import EchokeepError
from echokeep.base.findings import Finding
from echokeep.memory.context import Context
from echokeep.memory.moves import whereabouts
from echokeep.memory.projects import is_available
from echokeep.services.settings import load_settings
from echokeep.store import jobs, projects, queue


def settings_file(ctx: Context) -> Iterator[Finding]:
    try:
        load_settings(ctx.home.config)
    except EchokeepError as error:
        yield Finding.of(error)


def dead_letters(ctx: Context) -> Iterator[Finding]:
    with ctx.store.read() as db:
        dead = queue.observations(db, "dead")
    for row in dead:
        message = f"gave up after {row.attempts} attempts: {row.error}"
        yield Finding("QUEUE_DEAD", "error", row.path, message, "Remove the cause, then run `echokeep queue retry`.")


def failed_jobs(ctx: Context) -> Iterator[Finding]:
    with ctx.store.read() as db:
        runs = jobs.last_runs(db)
    for name, run in runs.items():
        if run.error:
            fix = f"Remove the cause, then run `echokeep job run {name}`."
            yield Finding("JOB_FAILED", "error", None, f"the job {name} failed: {run.error}", fix)


def absent_projects(ctx: Context) -> Iterator[Finding]:
    with ctx.store.read() as db:
        registered = projects.registered(db)
    for project in registered:
        if not is_available(project):
            moved = whereabouts(ctx, project)
            yield Finding(
                "PROJECT_MISSING",
                "warning",
                str(project.path),
                "the folder was moved, deleted or unmounted; its entries are kept",
                moved.advice
                if moved
                else "Bring it back, run `echokeep project merge OLD NEW`, or run `echokeep project remove`.",
            )


CHECKS = (settings_file, dead_letters, failed_jobs, absent_projects)
