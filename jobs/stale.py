"""The check of entries against the code that they cite."""

from echokeep.codegraph import staleness
from echokeep.codegraph.rounds import each_project
from echokeep.context import Context
from jobs.kinds import Job


def stale(ctx: Context, *, dry_run: bool) -> dict[str, object]:
    """Mark the entries whose cited code was deleted or changed, and clear those whose code is back."""
    due = staleness.due(ctx)
    tallies, failed = each_project(
        ctx, "stale", due, lambda project: staleness.check(ctx, project, dry_run=dry_run), dry_run=dry_run
    )
    marked, cleared = sum(len(tally.marked) for tally in tallies), sum(len(tally.cleared) for tally in tallies)
    tied = sum(tally.tied for tally in tallies)
    return {"tied": tied, "marked": marked, "cleared": cleared, "failed": failed, "changed": marked + cleared}


JOBS = (Job("stale", stale, lambda settings: settings.code.stale_seconds),)
