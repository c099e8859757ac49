"""An echo file changed."""

from pathlib import Path

from echokeep.memory.context import Context
from echokeep.sources.echoes.indexing import KIND, is_watched, read_ahead, snapshot
from echokeep.sources.echoes.parsing import Bookmark
from echokeep.sources.echoes.read_ahead import WORTHWHILE_ENTRIES
from echokeep.store import files, projects, queue
from echokeep.store.db import Db
from echokeep.store.projects import Project
from echokeep.store.queue import Observation
from jobs.registry import Commit, Handler, Outcome


def prepare(ctx: Context, project: Project | None, observation: Observation) -> Commit:
    with ctx.store.read() as db:
        memo = files.memo(db, observation.hint)
    path = Path(observation.path)
    current = snapshot(ctx, project, path, memo and Bookmark(*memo))
    if len(current.proposals) >= WORTHWHILE_ENTRIES:
        with ctx.store.read() as db:
            if upcoming := queue.next_unread(db, KIND):
                read_ahead(ctx, projects.by_id(db, upcoming.project_id), Path(upcoming.path))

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
