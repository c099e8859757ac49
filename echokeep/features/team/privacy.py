"""Text that has moved into a private block, where sharing would otherwise keep it or bring it back."""

from collections.abc import Sequence

from echokeep.features.team.sql import team_keys, team_lost, team_outbox, team_shares
from echokeep.memory import erasure
from echokeep.memory.context import Context
from echokeep.memory.states import recompute_state
from echokeep.model.entries import Place
from echokeep.store import placements, texts
from echokeep.store.db import Db


def withdraw_private(ctx: Context, db: Db, place: Place, private: Sequence[str], edited: list[int]) -> None:
    """Call once a place is ingested. `edited` are the entries whose old text held some of `private`."""
    share = team_shares.get(db, place.project_id)
    if not share:
        return
    suspects = {*edited, *erasure.exposed(team_lost.of_file(db, place.project_id, place.path), private)}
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
