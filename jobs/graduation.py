"""The graduation sweep."""

from echokeep.memory.context import Context
from echokeep.memory.sweeps import sweep
from jobs.registry import Job


def graduation(ctx: Context, *, dry_run: bool) -> dict[str, object]:
    """Move every entry to the layer that its history calls for."""
    examined = changed = 0
    for page in sweep(ctx, decay=False, graduate=True, dry_run=dry_run):
        examined += page.examined
        changed += len(page.transitions)
    return {"examined": examined, "changed": changed}


JOBS = (Job("graduation", graduation, lambda settings: settings.schedule.graduation_seconds),)
