"""Storing the server's entry records here. Every text passes `propose`, and none is written into a checkout."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from echokeep.features.team.records import EntryRecord
from echokeep.features.team.sql import team_keys, team_links, team_lost, team_outbox
from echokeep.features.team.sql.team_keys import Local
from echokeep.features.team.sql.team_shares import Share
from echokeep.memory import erasure, writing
from echokeep.memory.context import Context
from echokeep.model.entries import TOPIC_TAG, Proposal
from echokeep.model.propose import clean
from echokeep.store import audit, entries, links, placements, texts, verdicts
from echokeep.store.db import Db

ACTOR = "team"


class Arrival(NamedTuple):
    key: str
    born: int
    record: EntryRecord


def store_entries(ctx: Context, db: Db, share: Share, arrivals: Sequence[Arrival]) -> set[int]:
    """Returns the entries whose state may have changed."""
    project_id = share.project_id
    team_keys.remember_versions(db, project_id, ((digest, a.key) for a in arrivals for digest in _history(a.record)))
    leaving = team_outbox.waiting(db, project_id, "deletion", (arrival.key for arrival in arrivals))
    arrivals = [arrival for arrival in arrivals if arrival.key not in leaving]
    local = team_keys.by_key(db, project_id, (arrival.key for arrival in arrivals))
    arrivals = _without_receipts(ctx, db, share, arrivals, local)
    proposals = _proposals(ctx, db, share, arrivals)
    local |= _recognise(db, share, [a for a in arrivals if a.key in proposals and a.key not in local], proposals)
    team_keys.bind(db, project_id, [(local[a.key].pk, a.key, a.born) for a in arrivals if a.key in local])

    # An entry with an unsent change keeps its text; sending that settles it, and brings the record back here.
    unsent = team_outbox.waiting(db, project_id, "entry", (entry.pk for entry in local.values()))
    held_up = [a for a in arrivals if a.key in local and str(local[a.key].pk) in unsent]
    team_outbox.hurry(db, project_id, (local[a.key].pk for a in held_up if a.record.barred or not a.record.text))
    settled = [a for a in arrivals if a.key in local and str(local[a.key].pk) not in unsent]
    kept = [a for a in settled if a.key in proposals]
    new = [a for a in arrivals if a.key in proposals and a.key not in local]

    touched = release(ctx, db, share, [local[a.key] for a in settled if not a.record.text], erase=True)
    edited = _edit(ctx, db, share, [(local[a.key], a.record, proposals[a.key]) for a in kept])
    added = _add(ctx, db, share, new, proposals)
    pks = {a.key: local[a.key].pk for a in kept} | added
    # What this machine wrote stands in its files alone, and ages and goes missing there as it always did.
    theirs = [a for a in kept if a.record.writer != share.writer]
    touched |= _place(db, share, [(pks[a.key], proposals[a.key]) for a in (*theirs, *new)], known=len(theirs))
    team_keys.fill_authors(db, [(proposals[a.key].draft.author, pks[a.key]) for a in theirs])
    _keep_lost(ctx, db, {pks[a.key]: a.record for a in (*kept, *new)})

    touched.update(edited)
    if added or edited:
        judged = verdicts.judged(db, project_id)
        touched.update(pk for key, pk in added.items() if judged.covers(proposals[key]))
        touched |= links.rewrite_written(db, project_id, edited, at=ctx.timestamp())
    tagged = [pk for key, pk in pks.items() if proposals[key].draft.tags]
    return touched | team_links.order_topics(db, project_id, tagged, at=ctx.timestamp())


def _history(record: EntryRecord) -> tuple[int, ...]:
    return (*record.earlier, record.text.digest) if record.text and record.earlier else record.earlier


def _without_receipts(
    ctx: Context, db: Db, share: Share, arrivals: Sequence[Arrival], local: dict[str, Local]
) -> list[Arrival]:
    """Most records that a push brings back are just what was sent. Note their order, and return the rest."""
    receipts = {
        key: (entry.pk, key, born)
        for key, born, record in arrivals
        if (entry := local.get(key))
        and record.writer == share.writer
        and record.text
        and record.text.digest == entry.digest
        and not (record.lost or any(tag.startswith(TOPIC_TAG) for tag in record.text.tags))
    }
    team_keys.bind(db, share.project_id, receipts.values())
    if team_lost.replace(db, (pk for pk, _, _ in receipts.values()), []):
        erasure.scrub_after_commit(ctx, db)
    return [arrival for arrival in arrivals if arrival.key not in receipts]


def _proposals(ctx: Context, db: Db, share: Share, arrivals: Sequence[Arrival]) -> dict[str, Proposal]:
    """Without the texts that are forgotten here, which are queued to be withdrawn instead."""
    limit = ctx.settings.limits.entry_bytes
    proposals = {a.key: a.record.text.proposal(entry_bytes=limit) for a in arrivals if a.record.text}
    forgotten = verdicts.forgotten(db)
    unwanted = {key: "".join(proposal.text) for key, proposal in proposals.items() if forgotten.covers(proposal)}
    team_outbox.add_deletions(db, share.project_id, unwanted)
    return {key: proposal for key, proposal in proposals.items() if key not in unwanted}


def _recognise(db: Db, share: Share, arrivals: list[Arrival], proposals: dict[str, Proposal]) -> dict[str, Local]:
    """Pair records with the entries that git has brought here already."""
    free = defaultdict(list)
    for entry in team_keys.without_key(db, share.project_id, (proposals[a.key].identity for a in arrivals)):
        free[entry.identity, entry.role].append(entry)
    found = {}
    for key, _, record in arrivals:
        proposal = proposals[key]
        named = free[proposal.identity, proposal.draft.role]
        if same := next((e for e in named if e.hash == proposal.hash or e.digest in record.earlier), None):
            named.remove(same)
            found[key] = same
    return found


def _edit(ctx: Context, db: Db, share: Share, known: list[tuple[Local, EntryRecord, Proposal]]) -> list[int]:
    edits = []
    for entry, record, proposal in known:
        has_lost = any(version.digest == entry.digest for version in record.lost)
        own_old_branch = record.writer == share.writer and entry.digest in record.earlier and not has_lost
        # An entry that has moved into a personal file is that file's now.
        if entry.digest == proposal.digest or (entry.in_files and (own_old_branch or not entry.shareable)):
            continue
        edits.append((entry.pk, proposal))
        if entry.digest in record.barred:
            erasure.scrub_after_commit(ctx, db)
    writing.edit(ctx, db, share.place, edits, actor=ACTOR)
    return [pk for pk, _ in edits]


def _add(ctx: Context, db: Db, share: Share, new: list[Arrival], proposals: dict[str, Proposal]) -> dict[str, int]:
    ids = writing.add(ctx, db, share.place, [proposals[a.key] for a in new], actor=ACTOR)
    team_keys.bind(db, share.project_id, [(pk, a.key, a.born) for pk, a in zip(ids, new, strict=True)])
    return {arrival.key: pk for pk, arrival in zip(ids, new, strict=True)}


def _place(db: Db, share: Share, placed: list[tuple[int, Proposal]], *, known: int) -> set[int]:
    """The first `known` are entries that were here before. Returns those of them that are newly placed."""
    if not placed:
        return set()
    place = placements.place_id(db, share.place)
    before = team_keys.placed_digests(db, place, (pk for pk, _ in placed[:known]))
    placements.put(db, place, [(pk, proposal) for pk, proposal in placed if before.get(pk) != proposal.digest])
    return {pk for pk, _ in placed[:known]} - before.keys()


def _keep_lost(ctx: Context, db: Db, records: dict[int, EntryRecord]) -> None:
    lost = [(pk, version) for pk, record in records.items() for version in record.lost]
    forgotten = team_keys.forgotten(db, (version.hash for _, version in lost))
    limit = ctx.settings.limits.entry_bytes
    kept = [
        team_lost.Kept(
            pk, v.digest, clean(v.hash), clean(v.title), clean(v.content, limit=limit), clean(v.editor),
            clean(v.reason), v.at,
        )
        for pk, v in lost
        if v.hash not in forgotten
    ]  # fmt: skip
    if team_lost.replace(db, records, kept):
        erasure.scrub_after_commit(ctx, db)


def release(ctx: Context, db: Db, share: Share, held: list[Local], *, erase: bool) -> set[int]:
    """The team no longer holds these entries. Each goes, unless a file here has it: then it shows the file's text.

    Returns the entries whose state may have changed.
    """
    if not held:
        return set()
    place, pks = placements.place_id(db, share.place), [entry.pk for entry in held]
    touched = {*pks, *team_links.superseded_by(db, pks)}
    borrowed = team_keys.placed_digests(db, place, pks)
    placements.drop(db, place, share.place.path, list(borrowed))
    placements.drop_if_empty(db, place)
    gone = [entry for entry in held if not entry.in_files and entry.pk in borrowed]
    (entries.erase if erase else entries.delete)(db, [entry.pk for entry in gone], ctx.extensions.tables)
    changes = (audit.Change(share.project_id, entry.id, "withdrawn", actor=ACTOR) for entry in gone)
    audit.record(db, changes, at=ctx.timestamp())
    outdated = team_keys.not_in_files(db, (entry.pk for entry in held if entry.digest))
    writing.read_again(ctx, db, share.project_id, outdated)
    if (team_lost.replace(db, pks, []) or gone or outdated) and erase:
        texts.blank(db, outdated)
        erasure.scrub_after_commit(ctx, db)
    return touched
