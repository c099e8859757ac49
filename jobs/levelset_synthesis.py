"""Automatic synthesis: through the queue once reports are quiet, and on a schedule for what that missed."""

from echokeep.features.levelsets import layout
from echokeep.features.levelsets import sql as levelsets
from echokeep.features.levelsets.settings import LevelsetsSettings
from echokeep.features.levelsets.synthesis import note_failure, synthesize
from echokeep.memory.context import Context
from echokeep.memory.projects import is_available
from echokeep.store import projects
from echokeep.store.projects import Project
from echokeep.store.queue import Observation
from jobs.registry import Commit, Handler, Job, Outcome


def _attempt(ctx: Context, project: Project, *, dry_run: bool) -> bool:
    """Whether a checkpoint was written. A failure becomes a finding, and the synthesis stays owed."""
    try:
        return synthesize(ctx, project, dry_run=dry_run).written
    except Exception as error:
        if dry_run:
            raise
        with ctx.store.write() as db:
            note_failure(db, project, error)
        return False


def prepare(ctx: Context, project: Project | None, observation: Observation) -> Commit:
    assert project is not None
    with ctx.store.read() as db:
        due = levelsets.due(db).get(project.id)
    # A command that catches up takes this early. It must not write as a side effect, so the job is left to.
    ripe = due is not None and due <= ctx.clock().timestamp()
    outcome = Outcome(log={"written": ripe and _attempt(ctx, project, dry_run=False)})
    return lambda db: outcome


def synthesis(ctx: Context, *, dry_run: bool) -> dict[str, object]:
    """Write a checkpoint for each project that has switched that on and whose reports have changed."""
    with ctx.store.read() as db:
        due = levelsets.due(db)
        owed = [project for pk in due if (project := projects.by_id(db, pk)) and is_available(project)]
    if owed and not dry_run:
        left = max(due.values()) - ctx.clock().timestamp()
        ctx.stopping.wait(min(left, ctx.settings.of(LevelsetsSettings).quiet_seconds))
    written = sum(_attempt(ctx, project, dry_run=dry_run) for project in owed if not ctx.stopping.is_set())
    return {"examined": len(owed), "changed": written}


HANDLERS = (Handler(layout.SYNTHESIS, prepare),)
JOBS = (Job("levelsets", synthesis, lambda settings: settings.of(LevelsetsSettings).synthesis_seconds),)
