"""Making the store agree with what one place holds now. Only what changed is written."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import structlog

from echokeep.memory import erasure, writing
from echokeep.memory.context import Context
from echokeep.memory.states import recompute_state
from echokeep.model.entries import Place, Proposal, Rank
from echokeep.model.identity import Known, Matching
from echokeep.store import links, merging, placements, texts, verdicts
from echokeep.store.db import Db

log = structlog.get_logger()


@dataclass(frozen=True)
class Ingested:
    """What one read of a place changed. Entries are given by their keys."""

    place: Place
    added: Sequence[int] = ()
    edited: Sequence[int] = ()
    removed: Sequence[int] = ()
    unsettled: bool = False  # entries are absent, and a settled read has to confirm it
    private: Sequence[str] = ()  # the text of the place's private blocks
    exposed: Sequence[int] = ()  # edited entries whose old text held some of that
    postponed: Sequence[Proposal] = ()  # new entries past `at_most`, for `ingest_more`
    leaving: Sequence[int] = ()  # removed entries past `at_most`, for `let_more_go`


def ingest(
    ctx: Context,
    db: Db,
    place: Place,
    proposals: list[Proposal],
    *,
    settled: bool | None = None,
    from_line: int = 1,
    private: Sequence[str] = (),
    at_most: int | None = None,
) -> Ingested:
    """Make `proposals` the entries of `place`, from `from_line` on. Idempotent.

    `settled` is for files that may be caught in mid-write: with False an entry that is not found is only
    marked absent, with True those already marked are let go, and with None all go at once. `private` is the
    text of the place's private blocks; stored text that has moved into one is erased. No more than `at_most`
    entries are added, and no more let go.
    """
    forgotten = verdicts.forgotten_among(db, proposals)
    place_id = placements.place_id(db, place)
    own = placements.own(db, place_id, from_line)
    matching = Matching([each for each in proposals if not forgotten.covers(each)] if forgotten.all else proposals)
    matching.unchanged(own)
    # While an entry of this place is unaccounted for, any of the proposals may be its edit.
    postponed = matching.set_aside(at_most) if len(matching.taken) == len(own) else []
    others = placements.others(db, place_id, place.project_id, list(matching.unmatched.values()))
    matching.changed(own, others, place.rank)
    postponed = [*matching.set_aside(at_most), *postponed]

    edits = [(known, proposal) for proposal, known in matching.pairs if _is_edit(known, proposal, place.rank)]
    edited = [known.pk for known, _ in edits]
    exposed = erasure.exposed(texts.load(db, edited), private) if private else []
    writing.edit(ctx, db, place, [(known.pk, proposal) for known, proposal in edits])
    new = list(matching.unmatched.values())
    added = list(zip(writing.add(ctx, db, place, new), new, strict=True))
    moved = [
        (known.pk, proposal)
        for proposal, known in matching.pairs
        if (known.line, known.placed_digest, known.absent) != (proposal.draft.line, proposal.digest, False)
    ]
    placements.put(db, place_id, [*moved, *added])

    lost = [known for known in own if known.pk not in matching.taken]
    gone = [known.pk for known in lost if settled is None or (settled and known.absent)]
    if lost:
        placements.mark_absent(db, place_id, [known.pk for known in lost if not known.absent])
    unsettled = len(lost) > len(gone)
    # Private text is looked for among the entries that have gone, so none of them may linger.
    gone, leaving = (gone[:at_most], gone[at_most:]) if at_most and not private else (gone, [])
    if gone:
        _let_go(ctx, db, place, place_id, gone)
    if not (added or matching.pairs):
        placements.drop_if_empty(db, place_id)

    attached = [known.pk for _, known in matching.pairs if known.line is None]
    if attached:
        merging.release(db, attached)
    writing.follow_places(ctx, db, [*attached, *gone])
    judged = verdicts.judged_among(db, place.project_id, new)
    touched = {*edited, *attached, *gone}
    if judged.all or place.rank == Rank.ARCHIVE:
        touched.update(pk for pk, proposal in added if place.rank == Rank.ARCHIVE or judged.covers(proposal))
    if added or edited:
        declaring = [*edited, *(pk for pk, proposal in added if proposal.draft.tags)]
        db.together(("links", place.project_id), partial(_relink, ctx, db, place.project_id), declaring)
    if touched:
        recompute_state(ctx, db, touched)
    db.after_commit(ctx.store.texts_changed.set)

    done = Ingested(place, [pk for pk, _ in added], edited, gone, unsettled, private, exposed, postponed, leaving)
    if private:
        _erase_private(ctx, db, place, private, exposed)
    for follow in ctx.extensions.after_ingest:
        follow(ctx, db, done)
    log.debug("entries.matched", path=place.path, kept=len(matching.pairs), attached=len(attached), new=len(added))
    return done


def ingest_more(ctx: Context, db: Db, place: Place, proposals: Sequence[Proposal]) -> Ingested:
    """Add postponed entries, as if they had been appended to the place."""
    return ingest(ctx, db, place, list(proposals), from_line=sys.maxsize)


def let_more_go(ctx: Context, db: Db, place: Place, pks: list[int]) -> None:
    """Remove entries that an ingest has left marked as absent."""
    place_id = placements.place_id(db, place)
    _let_go(ctx, db, place, place_id, pks)
    placements.drop_if_empty(db, place_id)
    writing.follow_places(ctx, db, pks)
    recompute_state(ctx, db, pks)
    for follow in ctx.extensions.after_ingest:
        follow(ctx, db, Ingested(place, removed=pks))


def _relink(ctx: Context, db: Db, project_id: int, declaring: list[int]) -> None:
    if targets := links.rewrite_written(db, project_id, declaring, at=ctx.timestamp()):
        recompute_state(ctx, db, targets)


def _erase_private(ctx: Context, db: Db, place: Place, private: Sequence[str], edited: list[int]) -> None:
    """`edited` held private text until just now; entries that went into a block whole hold it still."""
    hidden = erasure.exposed(texts.load(db, placements.missing_from(db, place.project_id, place.path)), private)
    texts.blank(db, hidden)
    if hidden or edited:
        erasure.scrub_after_commit(ctx, db)


def _is_edit(known: Known, proposal: Proposal, rank: Rank) -> bool:
    """Whether this place's version becomes the entry's text."""
    if proposal.digest == known.digest:
        return False
    if known.best_rank is None:
        return True
    if any(former.digest == known.placed_digest for former in proposal.formerly):
        # The file is as it was, and only redacted differently. That must not overrule a newer text from elsewhere.
        return known.hash in (proposal.hash, *(former.text.hash for former in proposal.formerly))
    if known.line is None:
        # A copy that turns up in a worktree or an archive does not overrule the main checkout.
        return rank <= known.best_rank
    return proposal.digest != known.placed_digest and (rank < Rank.ARCHIVE or known.best_rank == Rank.ARCHIVE)


def _let_go(ctx: Context, db: Db, place: Place, place_id: int, gone: list[int]) -> None:
    placements.drop(db, place_id, place.path, gone)
    # The text that just went may have been this checkout's edit of an entry that another still holds.
    writing.read_again(ctx, db, place.project_id, gone)
