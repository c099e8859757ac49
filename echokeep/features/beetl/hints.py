"""beetl's kinds of observation."""

from echokeep.features.beetl.formats import PROJECT_CONFIG
from echokeep.memory.context import Context
from echokeep.store import queue
from echokeep.store.projects import Project
from echokeep.store.queue import Hint

SESSION = "beetl_session"
SYNC = "beetl_sync"
REGISTRY = "beetl_registry"
MIRROR = "beetl_mirror"


def request_sync(ctx: Context, project: Project) -> None:
    """Any number of requests become one observation, which comes after the sessions that wait already."""
    hint = Hint(SYNC, str(project.path / PROJECT_CONFIG), project.id)
    queue.enqueue(ctx.store, [hint], due=ctx.clock().timestamp())
