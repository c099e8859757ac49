"""The lessons for a prompt, a command, an edit, a read or a failure."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from echokeep.memory.context import Context
from echokeep.model import quoting
from echokeep.search.recall import BYTES_PER_TOKEN, prompt_query
from echokeep.search.triggers.lessons import Match, lessons_for
from echokeep.search.triggers.moment import Moment
from echokeep.services.delivery.lesson import Lesson
from echokeep.services.delivery.recalling import found_by
from echokeep.services.delivery.vetting import vet
from echokeep.store import triggers

MOST_LESSONS = 3
# Asked for beyond those that will be told, since vetting drops some.
_SPARE = 3
# With less room than this for each, fewer lessons are told.
_SHORTEST_LINE = 160


def lesson_of(match: Match) -> Lesson:
    return Lesson(match.pk, match.hash, match.entry, match.quote, match.why, match.trigger, match.stated, match.chance)


def room_at(ctx: Context, moment: Moment) -> int:
    """In characters, for the lines of a block."""
    budget = ctx.settings.recall.prompt_tokens * BYTES_PER_TOKEN if moment.kind == "prompt" else None
    return min(quoting.MOMENT_CHARACTERS, budget or quoting.MOMENT_CHARACTERS) - quoting.FRAME


def _by_wording(
    ctx: Context, project_ids: Sequence[int], prompt: str, seen: Collection[str], edited: Sequence[str]
) -> list[Lesson]:
    """Notes that are plainly about the prompt, though they lay down nothing. Rules are left to their triggers."""
    found = found_by(ctx, replace(prompt_query(ctx, prompt, project_ids, edited), exclude=seen))
    with ctx.store.read() as db:
        quiet = {row.entry for row in triggers.stored(db, (each.pk for each in found)) if row.quiet}
    return [each for each in found if each.pk not in quiet and not each.entry.kind.endswith("instructions")]


def lessons_at(
    ctx: Context, project_ids: Sequence[int], moment: Moment, *, seen: Collection[str] = (), edited: Sequence[str] = ()
) -> list[Lesson]:
    """Best first. `seen` holds the hashes of what the context has had, and `edited` the files that it changed."""
    most = ctx.settings.recall.prompt_entries if moment.kind == "prompt" else MOST_LESSONS
    most = min(most, max(room_at(ctx, moment), 0) // _SHORTEST_LINE)
    lessons = list(map(lesson_of, lessons_for(ctx, project_ids, moment, limit=most + _SPARE, seen=seen)))
    if moment.kind == "prompt" and len(lessons) < most:
        lessons += _by_wording(ctx, project_ids, moment.prompt, {*seen, *(each.hash for each in lessons)}, edited)
    with ctx.store.read() as db:
        return [lesson for lesson in vet(ctx, db, lessons) if lesson.hash not in seen][:most]
