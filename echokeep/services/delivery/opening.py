"""What an agent should know before it has asked anything."""

import re
from collections.abc import Collection, Sequence
from itertools import chain, zip_longest

from echokeep.api.entries import Entry
from echokeep.features.guards import checking
from echokeep.memory.context import Context
from echokeep.search.snippets import Snippets
from echokeep.services.delivery.lesson import EXCERPT, Lesson
from echokeep.services.delivery.vetting import vet
from echokeep.store import opening, views
from echokeep.store.opening import ADVISING, BINDING, ENDORSED, ROUTINE
from echokeep.store.views import Filter

_WHY = {
    ENDORSED: "a person verified or guarded it",
    BINDING: "it is a rule",
    ADVISING: "it is advice or a decision",
    ROUTINE: "it is a recent note",
}
# "Fixed the job that always failed" has a rule's word, and reports all the same.
_REPORT = re.compile(
    r"\W*(?:(?:I|We|Today) )?(?!\w*eed\b|[Dd]ecided|[Aa]greed|[Ee]mbed)(?:[A-Za-z]{2,}ed|[Rr]an|[Ww]rote) "
)
_DEMAND = re.compile(r"\b(?:must|should)\b|(?:^|[.;:!\n])\W*(?:never|always|do not|don['’]t|avoid)\b", re.IGNORECASE)
# Vetting drops some, and reports make way.
_SPARE = 60


def _standing(standing: int, lesson: Entry) -> int:
    is_routine = lesson.tier not in ("etched", "notes") and lesson.category == "general"
    reports = is_routine and _REPORT.match(lesson.content) and not _DEMAND.search(lesson.content)
    return ROUTINE if reports and standing != ENDORSED else standing


def most_important(
    ctx: Context, project_ids: Sequence[int], *, limit: int, without: Collection[str] = ()
) -> list[Lesson]:
    """Rules before notes. Instruction files and saved lessons take turns, so that a long file crowds out nothing."""
    which, floor, snippets = Filter(project_ids, injectable=True), ctx.settings.ageing.low_confidence, Snippets([])
    with ctx.store.read() as db:
        guarded = [each.pk for each in checking.load(db.raw, project_ids) if not each.guard.suspended]
        pools = [
            opening.candidates(
                db,
                which,
                instructions=kind,
                endorsed=guarded,
                without=without,
                min_confidence=floor,
                limit=limit + _SPARE,
            )
            for kind in (False, True)
        ]
        entries = views.load(db, [each.pk for each in chain(*pools)])
        standings = {each.pk: _standing(each.standing, entries[each.pk]) for each in chain(*pools)}
        lessons: dict[str, Lesson] = {}
        for standing, why in _WHY.items():
            turns = zip_longest(*([each for each in pool if standings[each.pk] == standing] for pool in pools))
            for pk, text_hash, _ in filter(None, chain(*turns)):
                excerpt = snippets.of(entries[pk].content, EXCERPT)
                lessons.setdefault(text_hash, Lesson(pk, text_hash, entries[pk], excerpt, why))
        return vet(ctx, db, list(lessons.values()))[:limit]
