"""The exchange with the team's server."""

from echokeep.features.team.settings import TeamSettings
from echokeep.features.team.sql import team_outbox, team_shares
from echokeep.features.team.sync import synchronise
from echokeep.memory.context import Context
from jobs.registry import Job


def team_sync(ctx: Context, *, dry_run: bool) -> dict[str, object]:
    """Fetch the team's changes to shared projects, and send ours."""
    rounds = [] if dry_run else synchronise(ctx)
    pushed, pulled = sum(done.pushed for done in rounds), sum(done.pulled for done in rounds)
    with ctx.store.read() as db:
        pending = sum(team_outbox.counts(db, share.project_id)[0] for share in team_shares.enabled(db))
    return {"pushed": pushed, "pulled": pulled, "pending": pending, "changed": pushed + pulled}


JOBS = (Job("team_sync", team_sync, lambda settings: settings.of(TeamSettings).sync_seconds),)
