"""Suggestions that follow from the calendar and from what agents did, and need no comparing."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from echokeep.features.deliveries import sql as deliveries
from echokeep.features.guards.making import guard_of
from echokeep.memory.context import Context
from echokeep.services.consolidation.suggesting import Suggester
from echokeep.store import comparing, projects, suggestions, views
from echokeep.store.comparing import Note
from echokeep.store.db import Db

_SEVERAL_SESSIONS = 2


class _Due(NamedTuple):
    kind: str
    note: Note
    reason: str
    about: str  # with the entry's id, what a dismissal is remembered by
    details: dict[str, str]

    @property
    def key(self) -> str:
        return f"{self.note.id} {self.about}"


def _expired(ctx: Context, db: Db, project_ids: Sequence[int] | None) -> Iterator[_Due]:
    ended = comparing.ended(db, project_ids, before=ctx.today().isoformat())
    for note in comparing.notes(db, ended).values():
        yield _Due("expired", note, f"it held until {ended[note.pk]}", ended[note.pk], {})


def _unheeded(db: Db, project_ids: Sequence[int] | None) -> Iterator[_Due]:
    for project_id in [each.id for each in projects.registered(db)] if project_ids is None else project_ids:
        for pk, trigger, sessions in deliveries.unheeded(db, project_id):
            note, guard = comparing.notes(db, [pk])[pk], guard_of(db, views.keys(db, [pk])[0])
            if sessions >= _SEVERAL_SESSIONS and note.state == "active" and not (guard and trigger in guard.triggers):
                reason = f"`{trigger.partition(':')[2]}` ran in {sessions} sessions that had been told this"
                yield _Due("unheeded", note, reason, trigger, {"trigger": trigger})


def suggest_what_is_due(ctx: Context, project_ids: Sequence[int] | None, made: Counter[str]) -> None:
    with ctx.store.read() as db:
        due = [*_expired(ctx, db, project_ids), *_unheeded(db, project_ids)]
        news = [each for each in due if not suggestions.is_known(db, each.note.project_id, each.kind, each.key)]
    if not news:
        return
    with ctx.store.write(durable=False) as db:
        current, suggester = comparing.unchanged(db, (each.note for each in news)), Suggester(ctx, db, made)
        for each in (each for each in news if each.note.pk in current):
            suggester.suggest(each.note.project_id, each.kind, [each.note], each.reason, each.key, details=each.details)
