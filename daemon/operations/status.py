"""The daemon's state, one round of all its work, and the doctor."""

import os
from contextlib import suppress

from daemon.app import App
from daemon.dispatch import operation
from daemon.embedding import embed_waiting
from daemon.operations.jobs import list_jobs
from daemon.operations.projects import list_projects
from echokeep import __version__
from echokeep.api.jobs import ListJobs
from echokeep.api.projects import ListProjects
from echokeep.api.status import DaemonInfo, Examine, Findings, GetStatus, ModelInfo, RunOnce, Status
from echokeep.base.errors import EchokeepError
from echokeep.base.findings import Finding
from echokeep.features.codegraph import staleness
from echokeep.memory import projects
from echokeep.store import findings, queue, vectors
from jobs.registry import Job, jobs

_AGEING = ("decay", "graduation")


@operation()
def status(app: App, request: GetStatus) -> Status:
    problems, embeddings = app.problems(), app.settings.embeddings
    with app.store.read() as db:
        counts, severities = queue.counts(db), [finding.severity for finding in findings.current(db)]
        waiting = vectors.backlog(db) if embeddings.enabled else 0
    return Status(
        DaemonInfo(
            app.running,
            os.getpid() if app.running else None,
            __version__,
            app.running and not problems,
            problems,
        ),
        counts,
        list_jobs(app, ListJobs()).jobs,
        list_projects(app, ListProjects()).projects,
        ModelInfo(
            embeddings.model if embeddings.enabled else None,
            app.embedder.is_loaded,
            waiting,
            app.embedder.error,
        ),
        {severity: severities.count(severity) for severity in ("error", "warning", "info")},
    )


@operation(catch_up=False)
def run_once(app: App, request: RunOnce) -> Status:
    for path in request.paths:
        projects.add(app, path)
    app.catch_up()
    app.catch_up_background()
    scheduled = [job for job in jobs().values() if job.every(app.settings)]
    # Ageing goes first: archival entries are embedded last, and are not compared.
    _run_jobs(app, [job for job in scheduled if job.name in _AGEING])
    embed_waiting(app)
    _run_jobs(app, [job for job in scheduled if job.name not in _AGEING])
    app.catch_up()
    return status(app, GetStatus())


def _run_jobs(app: App, scheduled: list[Job]) -> None:
    for done, job in enumerate(scheduled):
        app.progress("Jobs", done, len(scheduled))
        with suppress(EchokeepError):  # recorded, and in the reply
            app.runner.run(job)


@operation(catch_up=False)
def doctor(app: App, request: Examine) -> Findings:
    # A daemon whose worker is stuck or failing cannot catch up, and must still be able to say so.
    problems = app.problems()
    if not problems:
        app.catch_up()
        staleness.check_all(app)
        app.runner.run(jobs()["doctor"], routine=True)
    unwell = [Finding("DAEMON_UNHEALTHY", "error", None, problem, "See `echokeep logs`.") for problem in problems]
    with app.store.read() as db:
        return Findings([*unwell, *findings.current(db)])
