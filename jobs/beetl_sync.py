"""Mirroring to `~/.beetl`: one project when it has changed, and all of them on a timer."""

from contextlib import suppress

from echokeep.base.errors import BadFile
from echokeep.features.beetl import hints, layer, tracking
from echokeep.features.beetl import sql as beetl
from echokeep.features.beetl.settings import BeetlSettings
from echokeep.features.beetl.sync import Synced, sync
from echokeep.memory.context import Context
from echokeep.memory.projects import is_available
from echokeep.store import projects
from echokeep.store.projects import Project
from echokeep.store.queue import Observation
from jobs.registry import Commit, Handler, Job, Outcome


def prepare(ctx: Context, project: Project | None, observation: Observation) -> Commit:
    assert project is not None
    done = sync(ctx, project)
    # A file that another program was caught writing is whole again by the second look.
    outcome = Outcome(look_again=bool(done.warnings) and not observation.settled, log={"changed": done.changed})
    return lambda db: outcome


def mirror_sync(ctx: Context, *, dry_run: bool) -> dict[str, object]:
    """Bring every beetl mirror up to date, and pick up the registry's new projects."""
    registry = layer.registry_if_readable(ctx)
    newcomers = len(tracking.newcomers(ctx, registry)) if registry else 0
    if registry and not dry_run:
        newcomers -= len(tracking.pick_up(ctx, registry))
    with ctx.store.read() as db:
        states, registered = beetl.mirror_states(db), projects.registered(db)
    results: list[Synced] = []
    for project in registered:
        if project.id in states and is_available(project) and not ctx.stopping.is_set():
            with suppress(BadFile):  # a bad config, which its own observation has reported
                results.append(sync(ctx, project, dry_run=dry_run))
    return {
        "examined": len(results),
        "changed": newcomers + sum(result.changed for result in results),
        "failed": sum(bool(result.warnings) for result in results),
    }


HANDLERS = (Handler(hints.SYNC, prepare),)
JOBS = (Job("mirror-sync", mirror_sync, lambda settings: settings.of(BeetlSettings).sync_seconds),)
