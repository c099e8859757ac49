"""An echo file changed."""

from pathlib import Path

from echokeep.context import Context
from echokeep.echoes.indexing import KIND, Bookmark, is_watched, snapshot
from echokeep.store import files
from echokeep.store.db import Db
from echokeep.store.projects import Project
from echokeep.store.queue import Observation
from jobs.kinds import Commit, Handler, Outcome


def prepare(ctx: Context, project: Project | None, observation: Observation) -> Commit:
    with ctx.store.read() as db:
        memo = files.memo(db, observation.hint)
    path = Path(observation.path)
    current = snapshot(ctx, project, path, memo and Bookmark(*memo))

    def commit(db: Db) -> Outcome:
        done = current.store(ctx, db, settled=observation.settled)
        return Outcome(
            current.findings(),
            # While entries are absent the whole file is read each time.
            memo=None if done.unsettled else current.bookmark,
            unwatched=not is_watched(project, path),
            look_again=done.unsettled,
            log={"added": done.added, "edited": done.edited, "removed": done.removed},
        )

    return commit


HANDLERS = (Handler(KIND, prepare),)
