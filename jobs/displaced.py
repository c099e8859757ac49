"""A file that `compact` displaced has changed."""

from pathlib import Path

from echokeep.memory.context import Context
from echokeep.sources.echoes import late_writes, layout
from echokeep.sources.echoes.writer import role_lock, touch_signal
from echokeep.store.projects import Project
from echokeep.store.queue import Observation
from jobs.registry import Commit, Handler, Outcome


def prepare(ctx: Context, project: Project | None, observation: Observation) -> Commit:
    assert project is not None
    backup, merged = Path(observation.path), 0
    if late_writes.has_grown(ctx, backup):
        checkout = project.checkout_of(backup)
        with role_lock(checkout, layout.role_folder(backup).name):
            merged = late_writes.merge(ctx, backup)
        touch_signal(checkout / layout.PROJECT_SIGNAL)
    return lambda db: Outcome(rescan=bool(merged), log={"merged_bytes": merged})


HANDLERS = (Handler(late_writes.KIND, prepare),)
