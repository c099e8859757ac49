"""Redacting a store again, once, after an upgrade has changed the rules."""

from dataclasses import replace

import structlog

from echokeep.memory import erasure, writing
from echokeep.memory.context import Context
from echokeep.memory.states import recompute_state
from echokeep.model.entries import Former, Place, Proposal, Rank
from echokeep.model.propose import propose
from echokeep.model.text_keys import TextKey, title_key
from echokeep.store import queue, reasons, redacting
from echokeep.store.redacting import Stored

log = structlog.get_logger()


def redact_again(ctx: Context) -> None:
    """Hide what the store still holds in clear, and have the files read again, which restores what was garbled."""
    with ctx.store.read() as db:
        if not redacting.is_due(db):
            return
    with ctx.store.write() as db:
        edits = [(stored, new) for stored in redacting.stored_entries(db) if (new := _redacted(ctx, stored))]
        for stored, proposal in edits:
            # As if from no file, so that the entry keeps the reach that it has.
            writing.edit(ctx, db, Place(stored.project_id, "", "", Rank.REMOTE), [(stored.pk, proposal)])
        recompute_state(ctx, db, (stored.pk for stored, _ in edits))
        others = redacting.redact_rows(db, ctx.extensions.tables) + reasons.erase_of_forgotten(db)
        reread = redacting.invalidate_files(db)
        queue.enqueue(ctx.store, reread, due=ctx.clock().timestamp())
        redacting.mark_done(db)
        # Even if nothing changed here, a backup may hold an earlier text.
        if reread or edits or others:
            erasure.scrub_after_commit(ctx, db)
    if edits or others:
        log.info("store.redacted_again", entries=len(edits), other_texts=others)


def _redacted(ctx: Context, stored: Stored) -> Proposal | None:
    """None if the entry stays as it is."""
    draft, limit = stored.draft, ctx.settings.limits.entry_bytes
    proposal = propose(draft, entry_bytes=limit)
    if "redacted:secret" not in proposal.draft.tags or proposal.draft == draft:
        return None
    if stored.identity not in (proposal.identity, *(former.identity for former in proposal.formerly)):
        # Its date is only the day on which it was first seen, which is no part of its name.
        proposal = propose(replace(draft, date=None), entry_bytes=limit)
    was = Former(TextKey(stored.hash, title_key(draft.title)), stored.identity, stored.digest)
    return proposal._replace(formerly=(was,))
