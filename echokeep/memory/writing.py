"""Adding entries and giving them new text. Files, team pulls and imports all write through here."""

from collections.abc import Sequence

from echokeep.memory.context import Context
from echokeep.model.entries import Former, Place, Proposal, Rank
from echokeep.store import audit, entries, files, placements, queue, verdicts, views
from echokeep.store.db import Db
from echokeep.store.entries import Reach


def reach(ctx: Context, kind: str) -> Reach:
    """A kind that no source declares is private and silent."""
    return Reach(kind, kind in ctx.extensions.shareable_kinds, kind in ctx.extensions.injectable_kinds)


def add(
    ctx: Context, db: Db, place: Place, proposals: list[Proposal], *, actor: str = "daemon", audited: bool = True
) -> dict[int, str]:
    """Store new entries, which the caller then places. Returns the id for each key, in the order given."""
    if not proposals:
        return {}
    ids = entries.insert(db, place.project_id, reach(ctx, place.kind), proposals, today=ctx.today().isoformat())
    for proposal in (proposal for proposal in proposals if proposal.formerly):
        # Where the text stood already, its verdict is settled: one that was undone must not come back.
        if all(
            key.pk in ids for key in views.by_hash(db, proposal.hash, place.project_id) if key.text == proposal.text
        ):
            _carry_verdict(db, place.project_id, proposal, proposal.formerly)
    if audited:
        audit.record_creation(db, min(ids), max(ids), actor=actor, at=ctx.timestamp())
    return ids


def edit(ctx: Context, db: Db, place: Place, edits: Sequence[tuple[int, Proposal]], *, actor: str = "daemon") -> None:
    """Give these entries the text that `place` has for them."""
    if not edits:
        return
    pks = [pk for pk, _ in edits]
    keys, tiers = {key.pk: key for key in views.keys(db, pks)}, entries.tiers(db, pks)
    # First, so that the team's trigger on the edit sees whose text it is.
    if place.rank != Rank.REMOTE:
        entries.set_reach(db, dict.fromkeys(pks, reach(ctx, place.kind)))
    entries.rewrite(db, edits)
    changes = []
    for pk, proposal in edits:
        key = keys[pk]
        if formers := [f for f in proposal.formerly if (f.text, f.identity) == (key.text, key.identity)]:
            _carry_verdict(db, place.project_id, proposal, formers)
        if (key.hash, key.identity) != (proposal.hash, proposal.identity):
            changes.append((key.id, "edited", key.hash[:12], proposal.hash[:12]))
        if tiers[pk] != proposal.draft.tier:
            changes.append((key.id, "tier", tiers[pk], proposal.draft.tier))
    audit.record(db, (audit.Change(place.project_id, *change, actor) for change in changes), at=ctx.timestamp())


def _carry_verdict(db: Db, project_id: int, proposal: Proposal, formers: Sequence[Former]) -> None:
    """A text that is only redacted differently keeps its verdict. The old row stays, for teammates yet to upgrade."""
    carried, given = verdicts.on_former(db, project_id, proposal, formers), verdicts.on(db, project_id, proposal.text)
    if carried and carried != given and (not given or given.at <= carried.at):
        verdicts.put(db, carried)


def follow_places(ctx: Context, db: Db, pks: list[int]) -> None:
    """Give these entries the reach of the files that hold their text now. Where none does, it stays."""
    held = placements.kinds_holding(db, pks) if pks else {}
    reaches = {pk: [reach(ctx, kind) for kind in kinds] for pk, kinds in held.items()}
    entries.set_reach(db, {pk: max(each, key=lambda one: one.shareable) for pk, each in reaches.items()})


def read_again(ctx: Context, db: Db, project_id: int, pks: list[int]) -> None:
    """Queue the files that hold one of these entries, if none of them has its stored text."""
    for path in placements.take_outdated(db, pks):
        queue.enqueue(ctx.store, files.invalidate(db, project_id, path), due=ctx.clock().timestamp())
