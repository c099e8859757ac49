"""Keeping sharing from holding on to what a person took back, or from going on unnoticed."""

from echokeep.base.errors import EchokeepError
from echokeep.features.team.sql import team_keys, team_lost, team_outbox, team_shares
from echokeep.memory import erasure
from echokeep.memory.context import Context
from echokeep.memory.extensions import Merging
from echokeep.memory.ingest import Ingested
from echokeep.memory.states import recompute_state
from echokeep.store import placements, projects, texts
from echokeep.store.db import Db


def withdraw_private(ctx: Context, db: Db, done: Ingested) -> None:
    place, private = done.place, done.private
    share = team_shares.get(db, place.project_id) if private else None
    if not share:
        return
    suspects = {*done.exposed, *erasure.exposed(team_lost.of_file(db, place.project_id, place.path), private)}
    # A line that the public text has too, such as a closing brace, is nothing that was hidden.
    trimmed = suspects - set(erasure.exposed(texts.load(db, suspects), private))
    team_outbox.add_private(db, place.project_id, trimmed)
    team_lost.replace(db, trimmed, [])

    hidden = erasure.exposed(texts.load(db, team_keys.left(db, share.place, place.path)), private)
    if hidden:
        texts.blank(db, hidden)
        placements.drop(db, placements.place_id(db, share.place), place.path, hidden)
        recompute_state(ctx, db, hidden)
    if trimmed or hidden:
        erasure.scrub_after_commit(ctx, db)


def refuse_merge(ctx: Context, db: Db, merging: Merging) -> None:
    """A share does not carry over, and must not end without anyone being told."""
    share = team_shares.get(db, merging.source_id)
    if share and share.enabled and projects.by_id(db, merging.source_id):
        raise EchokeepError(
            "MERGE_SOURCE_SHARED",
            f"the project is shared with a team as `{share.name}`",
            fix="Run `echokeep team disable --project` with its path, merge, then enable the target under that name.",
            path=merging.source_path,
        )
