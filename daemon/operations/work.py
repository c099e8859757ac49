"""The daemon's own work: its state, jobs, queue and doctor."""

import os
from contextlib import suppress
from dataclasses import dataclass

from daemon.app import App
from daemon.dispatch import operation
from daemon.embedding import embed_waiting
from daemon.operations.projects import ProjectInfo, list_projects
from daemon.scheduler import due_at
from echokeep import __version__
from echokeep.base.errors import EchokeepError, usage_error
from echokeep.base.findings import Finding
from echokeep.memory import projects
from echokeep.memory.sweeps import Transition, sweep
from echokeep.store import findings, queue, vectors, views
from echokeep.store import jobs as job_store
from jobs.registry import jobs


@dataclass
class JobInfo:
    name: str
    description: str
    every_seconds: float
    last_run: str | None
    next_run: str | None
    last_error: str | None


@dataclass
class Jobs:
    jobs: list[JobInfo]


@operation("job.list", catch_up=False)
def list_jobs(app: App) -> Jobs:
    with app.store.read() as db:
        runs = job_store.last_runs(db)
    listed = []
    for name, job in jobs().items():
        last = runs.get(name)
        due = due_at(job, app, last)
        listed.append(
            JobInfo(
                name,
                (job.run.__doc__ or "").partition("\n")[0],
                job.every(app.settings),
                last.at.isoformat(timespec="seconds") if last else None,
                app.next_run(name) or (due.isoformat(timespec="seconds") if due else None),
                last.error if last else None,
            )
        )
    return Jobs(listed)


@operation("job.run")
def run_job(app: App, *, name: str, dry_run: bool = False) -> dict[str, object]:
    job = {known.replace("_", "-"): job for known, job in jobs().items()}.get(name.lower().replace("_", "-"))
    if not job:
        raise usage_error(f"there is no job called {name!r}", fix=f"Choose one of: {', '.join(jobs())}.")
    return {"job": job.name, "dry_run": dry_run} | app.runner.run(job, dry_run=dry_run)


@dataclass
class DaemonInfo:
    running: bool
    pid: int | None
    version: str
    healthy: bool
    problems: list[str]


@dataclass
class ModelInfo:
    name: str | None
    loaded: bool
    waiting: int
    error: str | None


@dataclass
class Status:
    daemon: DaemonInfo
    queue: dict[str, int]
    jobs: list[JobInfo]
    projects: list[ProjectInfo]
    model: ModelInfo
    findings: dict[str, int]


@operation("status")
def status(app: App) -> Status:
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
        list_jobs(app).jobs,
        list_projects(app).projects,
        ModelInfo(
            embeddings.model if embeddings.enabled else None,
            app.embedder.is_loaded,
            waiting,
            app.embedder.error,
        ),
        {severity: severities.count(severity) for severity in ("error", "warning", "info")},
    )


@operation("run.once", catch_up=False)
def run_once(app: App, *, paths: list[str]) -> Status:
    for path in paths:
        projects.add(app, path)
    app.catch_up()
    embed_waiting(app)
    scheduled = [job for job in jobs().values() if job.every(app.settings)]
    for done, job in enumerate(scheduled):
        app.progress("Jobs", done, len(scheduled))
        with suppress(EchokeepError):  # recorded, and in the reply
            app.runner.run(job)
    app.catch_up()
    return status(app)


@dataclass
class Collected:
    examined: int
    decayed: int
    transitions: list[Transition]
    dry_run: bool


@operation("gc")
def collect(app: App, *, only: str | None = None, dry_run: bool = False) -> Collected:
    """Decay, then graduation, of everything or of the project around `only`."""
    project_id = projects.require(app, only).id if only else None
    with app.store.read() as db:
        counts = views.active_counts(db)
    total = counts.get(project_id, 0) if project_id else sum(counts.values())
    reply = Collected(0, 0, [], dry_run)
    with app.runner.locks["decay"], app.runner.locks["graduation"]:
        for page in sweep(app, decay=True, graduate=True, dry_run=dry_run, project_id=project_id):
            reply.examined += page.examined
            reply.decayed += page.decayed
            reply.transitions += page.transitions
            app.progress("Ageing", reply.examined, total)
    return reply


@dataclass
class Queue:
    observations: list[queue.Observation]
    queue: dict[str, int]


@operation("queue.list", catch_up=False)
def list_queue(app: App, *, confirmed: bool = False) -> Queue:
    with app.store.read() as db:
        rows = queue.observations(db, "pending", "claimed", "dead", "confirmed" if confirmed else "dead")
        return Queue(rows, queue.counts(db))


@operation("queue.retry", catch_up=False)
def retry(app: App, *, ids: tuple[int, ...] = ()) -> dict[str, object]:
    """Try dead letters again: those named, or all."""
    with app.store.read() as db:
        dead = [row for row in queue.observations(db, "dead") if not ids or row.id in ids]
    if unknown := set(ids) - {row.id for row in dead}:
        raise usage_error(f"{min(unknown)} is not a dead observation", fix="See `echokeep queue list`.")
    queue.revive(app.store, [row.id for row in dead], now=app.clock().timestamp())
    hints = {row.hint for row in dead}
    app.worker.drain(lambda row: row.hint in hints, app.progress)
    return {"retried": len(dead), "queue": list_queue(app).queue}


@dataclass
class Findings:
    findings: list[Finding]


@operation("doctor", catch_up=False)
def doctor(app: App) -> Findings:
    # A daemon whose worker is stuck or failing cannot catch up, and must still be able to say so.
    problems = app.problems()
    if not problems:
        app.catch_up()
        app.runner.run(jobs()["doctor"], routine=True)
    unwell = [Finding("DAEMON_UNHEALTHY", "error", None, problem, "See `echokeep logs`.") for problem in problems]
    with app.store.read() as db:
        return Findings([*unwell, *findings.current(db)])
