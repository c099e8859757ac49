"""The last look at lessons before an agent gets them unasked: at a moment, in an opening and in `context`."""

from echokeep.api.entries import Entry
from echokeep.memory.context import Context
from echokeep.services.delivery.lesson import Lesson
from echokeep.store.db import Db


def _is_guess(entry: Entry) -> bool:
    """An assumption that Inner Flame kept although nobody checked it."""
    return entry.content.startswith("UNVERIFIED: ") and entry.source.startswith("flame:") and not entry.verified


def vet(ctx: Context, db: Db, lessons: list[Lesson]) -> list[Lesson]:
    """Drop, reorder, or add to an entry's `warnings`.

    The lessons come best first, and are more than will be told; those that the context has had may be among them.
    """
    return [lesson for lesson in lessons if not _is_guess(lesson.entry)]
