"""Store upkeep."""

from echokeep.features.backup import tidying
from echokeep.memory.context import Context
from echokeep.memory.keyword_merging import merge_keywords
from jobs.registry import Job


def upkeep(ctx: Context, *, dry_run: bool) -> dict[str, object]:
    """Check and back up the store, optimise its keyword index and empty its WAL."""
    backup = tidying.check_and_back_up(ctx, dry_run=dry_run)
    steps = 0 if dry_run else merge_keywords(ctx)
    # Ingestion waits for as long as this does.
    emptied = not dry_run and ctx.store.empty_wal(wait=0.05)
    # A backup is no change: an idle daemon takes one every day, and stays silent.
    return {"backup": backup and str(backup), "wal_emptied": emptied, "changed": steps}


JOBS = (Job("upkeep", upkeep, lambda settings: settings.upkeep.every_seconds),)
