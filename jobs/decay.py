"""The decay sweep."""

from echokeep.memory.context import Context
from echokeep.memory.sweeps import sweep
from jobs.registry import Job


def decay(ctx: Context, *, dry_run: bool) -> dict[str, object]:
    """Bring every entry's decay score up to date."""
    examined = changed = 0
    for page in sweep(ctx, decay=True, graduate=False, dry_run=dry_run):
        examined += page.examined
        changed += page.decayed
    return {"examined": examined, "changed": changed}


JOBS = (Job("decay", decay, lambda settings: settings.schedule.decay_seconds),)
