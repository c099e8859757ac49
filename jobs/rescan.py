"""The timed rescan."""

from echokeep.memory.context import Context
from jobs.registry import Job


def rescan(ctx: Context, *, dry_run: bool) -> dict[str, object]:
    """Enqueue every file that changed without an event."""
    changed = ctx.rescan(dry_run)
    # A change that sent no event may mean a lost watch.
    if changed and not dry_run:
        ctx.replan_watches()
    return {"changed": changed}


JOBS = (Job("rescan", rescan, lambda settings: settings.schedule.rescan_seconds),)
