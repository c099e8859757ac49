"""The last look at lessons before an agent gets them unasked: at a moment, in an opening and in `context`."""

from dataclasses import replace

from echokeep.api.entries import Entry
from echokeep.memory.context import Context
from echokeep.model.quoting import cut
from echokeep.services.consolidation.undecided import safe_order
from echokeep.services.delivery.lesson import EXCERPT, Lesson
from echokeep.store import views
from echokeep.store.db import Db


def _is_guess(entry: Entry) -> bool:
    """An assumption that Inner Flame kept although nobody checked it."""
    return entry.content.startswith("UNVERIFIED: ") and entry.source.startswith("flame:") and not entry.verified


def vet(ctx: Context, db: Db, lessons: list[Lesson]) -> list[Lesson]:
    """Drop, reorder, or add to an entry's `warnings`.

    The lessons come best first, and are more than will be told; those that the context has had may be among them.
    """
    known = {lesson.pk: lesson for lesson in lessons if not _is_guess(lesson.entry)}
    turns = safe_order(db, {pk: lesson.entry for pk, lesson in known.items()}, ctx.today())
    if brought := {turn.pk: turn.instead_of for turn in turns if turn.pk not in known}:
        # What they repeat, and what reverses them in turn, has to be looked up too.
        for pk, entry in views.load(db, list(brought)).items():
            why = f"it seems to reverse {known[brought[pk]].entry.id}"
            known[pk] = Lesson(pk, "", entry, cut(entry.content, EXCERPT), why)
        turns = safe_order(db, {turn.pk: known[turn.pk].entry for turn in turns}, ctx.today())
    told = [turn for turn in turns if turn.pk in known and not _is_guess(known[turn.pk].entry)]
    hashes = {key.pk: key.hash for key in views.keys(db, (turn.counts_as for turn in told))}
    return [replace(known[turn.pk], hash=hashes[turn.counts_as]) for turn in told if turn.counts_as in hashes]
