"""Everything that waits for a person, in one order."""

from collections.abc import Sequence
from typing import NamedTuple

from echokeep.api.browsing import Question, Questions
from echokeep.features.codegraph.sql import cited
from echokeep.memory.context import Context
from echokeep.services.suggestions import kinds, most_useful_first, shown
from echokeep.store import links, verdicts, views
from echokeep.store.db import Db
from echokeep.store.suggestions import Stored

# Suggestions from here up mislead an agent for as long as they wait, so they go before all other questions.
_URGENT = 70


class _Waiting(NamedTuple):
    kind: str
    entries: Sequence[int]
    reason: str = ""
    suggestion: Stored | None = None

    @property
    def key(self) -> str:
        return self.suggestion.id if self.suggestion else "-".join([self.kind, *map(str, self.entries)])


def _in_order(ctx: Context, db: Db, project_ids: Sequence[int]) -> list[_Waiting]:
    suggested = [_Waiting(each.kind, each.entries, each.reason, each) for each in most_useful_first(db, project_ids)]
    urgent = sum(kinds()[each.kind].urgency >= _URGENT for each in suggested)
    stale = set(cited.stale_of_kinds(db, list(ctx.extensions.injectable_kinds)))
    return [
        *suggested[:urgent],
        *(_Waiting("request", [pk], reason) for pk, reason in verdicts.requests(db, project_ids).items()),
        *(_Waiting("conflict", pair) for pair in links.open_contradictions(db, project_ids)),
        *suggested[urgent:],
        *(_Waiting("stale", [key.pk]) for key in views.keys(db, stale) if key.project_id in project_ids),
    ]


def _question(db: Db, waiting: _Waiting) -> Question:
    suggestion = shown(db, waiting.suggestion) if waiting.suggestion else None
    entries = suggestion.texts if suggestion else list(views.load(db, waiting.entries).values())
    reason = entries[0].stale or "" if waiting.kind == "stale" else waiting.reason
    return Question(waiting.key, waiting.kind, reason, entries, suggestion)


def listed(ctx: Context, project_ids: Sequence[int], *, around: str | None, limit: int, complete: bool) -> Questions:
    with ctx.store.read() as db:
        waiting = _in_order(ctx, db, project_ids)
        middle = next((number for number, each in enumerate(waiting) if each.key == around), 0)
        offset = max(0, min(middle - limit // 2, len(waiting) - limit))
        return Questions([_question(db, each) for each in waiting[offset:][:limit]], offset, len(waiting), complete)
