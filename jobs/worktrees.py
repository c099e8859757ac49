"""A linked git worktree was added, moved or removed."""

from pathlib import Path

from echokeep.base.checkouts import linked_worktrees
from echokeep.memory.context import Context
from echokeep.store import projects
from echokeep.store.db import Db
from echokeep.store.projects import Project
from echokeep.store.queue import Observation
from jobs.registry import Commit, Handler, Outcome


def prepare(ctx: Context, project: Project | None, observation: Observation) -> Commit:
    assert project is not None
    current = linked_worktrees(project.path)
    path = Path(observation.path)
    unlinked = path.name == ".git" and path.parent not in current

    def commit(db: Db) -> Outcome:
        changed = current != set(project.worktrees)
        if changed:
            projects.set_worktrees(db, project.id, current)
            db.after_commit(lambda: ctx.replan_watches(project.id))
        # Git writes its record before the worktree's own `.git`, so one look may come too early.
        return Outcome(rescan=changed, look_again=not (changed or observation.settled), unwatched=unlinked)

    return commit


HANDLERS = (Handler("worktrees", prepare),)
