"""Listing and running jobs, and ageing on request."""

from daemon.app import App
from daemon.dispatch import operation
from daemon.scheduler import due_at
from echokeep.api.jobs import Collect, Collected, JobInfo, Jobs, ListJobs, RunJob
from echokeep.base.errors import usage_error
from echokeep.memory import projects
from echokeep.memory.sweeps import sweep
from echokeep.store import jobs as job_store
from echokeep.store import views
from jobs.registry import jobs


@operation(catch_up=False)
def list_jobs(app: App, request: ListJobs) -> Jobs:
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


@operation()
def run_job(app: App, request: RunJob) -> dict[str, object]:
    job = {known.replace("_", "-"): job for known, job in jobs().items()}.get(request.name.lower().replace("_", "-"))
    if not job:
        raise usage_error(f"there is no job called {request.name!r}", fix=f"Choose one of: {', '.join(jobs())}.")
    return {"job": job.name, "dry_run": request.dry_run} | app.runner.run(job, dry_run=request.dry_run)


@operation()
def collect(app: App, request: Collect) -> Collected:
    """Decay, then graduation, of everything or of the project around `only`."""
    project_id = projects.require(app, request.only).id if request.only else None
    with app.store.read() as db:
        counts = views.active_counts(db)
    total = counts.get(project_id, 0) if project_id else sum(counts.values())
    reply = Collected(0, 0, [], request.dry_run)
    with app.runner.locks["decay"], app.runner.locks["graduation"]:
        for page in sweep(app, decay=True, graduate=True, dry_run=request.dry_run, project_id=project_id):
            reply.examined += page.examined
            reply.decayed += page.decayed
            reply.transitions += page.transitions
            app.progress("Ageing", reply.examined, total)
    return reply
