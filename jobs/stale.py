"""The check of entries against the code that they cite."""

from echokeep.features.codegraph import staleness
from echokeep.features.codegraph.settings import CodeSettings
from echokeep.memory.context import Context
from echokeep.memory.per_project import each_project
from jobs.registry import Job


def stale(ctx: Context, *, dry_run: bool) -> dict[str, object]:
    """Mark the entries whose cited code was deleted or changed, and clear those whose code is back."""
    due = staleness.due(ctx)
    tallies, failed = each_project(
        ctx, "stale", due, lambda project: staleness.check(ctx, project, dry_run=dry_run), dry_run=dry_run
    )
    marked, cleared = sum(len(tally.marked) for tally in tallies), sum(len(tally.cleared) for tally in tallies)
    tied = sum(tally.tied for tally in tallies)
    return {"tied": tied, "marked": marked, "cleared": cleared, "failed": failed, "changed": marked + cleared}


JOBS = (Job("stale", stale, lambda settings: settings.of(CodeSettings).stale_seconds),)
