"""What an agent should know before it has asked anything."""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from itertools import chain, zip_longest

from echokeep.api.entries import Entry
from echokeep.features.guards import checking
from echokeep.memory.context import Context
from echokeep.model.reports import only_reports
from echokeep.model.triggers import WHEN_TAG
from echokeep.search.snippets import Snippets
from echokeep.services.delivery.lesson import EXCERPT, Lesson
from echokeep.services.delivery.shortlists import Shortlists
from echokeep.services.delivery.vetting import vet
from echokeep.store import opening, views
from echokeep.store.db import Db
from echokeep.store.opening import ADVISING, BINDING, ENDORSED, ROUTINE, Candidate
from echokeep.store.views import Filter

_WHY = {
    ENDORSED: "a person verified or guarded it",
    BINDING: "it is a rule",
    ADVISING: "it is advice or a decision",
    ROUTINE: "it is a recent note",
}
# Vetting drops some, and reports make way.
_SPARE = 30


def _only_reports(entry: Entry) -> bool:
    is_plain = entry.tier not in ("etched", "notes") and entry.category == "general"
    is_plain = is_plain and not any(tag.startswith(WHEN_TAG) for tag in entry.tags)
    return is_plain and only_reports(entry.content)


def _pool(db: Db, best: Callable[[int], list[Candidate]], wanted: int) -> list[tuple[Candidate, Entry]]:
    """Reports go behind the rest, so it looks further down for as long as they take up the places."""
    size = wanted + _SPARE
    while True:
        found = best(size)
        entries = views.load(db, [each.pk for each in found])
        reports = {pk for pk, _, standing in found if ENDORSED < standing < ROUTINE and _only_reports(entries[pk])}
        if len(found) < size or len(found) - len(reports) >= wanted:
            return [
                (each._replace(standing=ROUTINE) if each.pk in reports else each, entries[each.pk]) for each in found
            ]
        size *= 4


def most_important(
    ctx: Context, project_ids: Sequence[int], *, limit: int, without: Collection[str] = ()
) -> list[Lesson]:
    """Rules before notes. Instruction files and saved lessons take turns, so that a long file crowds out nothing."""
    which, floor, snippets = Filter(project_ids, injectable=True), ctx.settings.ageing.low_confidence, Snippets([])
    with ctx.store.read() as db:
        guarded = [each.pk for each in checking.load(db.raw, project_ids) if not each.guard.suspended]
        rank = partial(opening.candidates, db, which, endorsed=guarded, without=without, min_confidence=floor)
        best, key = ctx.shared(Shortlists).best, (tuple(project_ids), hash(frozenset(without)), floor)
        pools = [
            _pool(db, partial(best, db, (key, kind), partial(rank, instructions=kind), ctx.clock()), limit)
            for kind in (False, True)
        ]
        lessons: dict[str, Lesson] = {}
        for standing, why in _WHY.items():
            turns = zip_longest(*([each for each in pool if each[0].standing == standing] for pool in pools))
            for (pk, text_hash, _), entry in filter(None, chain(*turns)):
                lessons.setdefault(text_hash, Lesson(pk, text_hash, entry, snippets.of(entry.content, EXCERPT), why))
        return vet(ctx, db, list(lessons.values())[: limit + _SPARE])[:limit]
