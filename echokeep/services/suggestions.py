"""Putting suggestions before a person, and carrying out the decision."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import cache

from echokeep.api.suggestions import Decided, LineToEdit, Suggestion, Suggestions, SuggestionState
from echokeep.base.discovery import collect
from echokeep.base.errors import EchokeepError, usage_error
from echokeep.memory.context import Context
from echokeep.memory.verdicts import person_at
from echokeep.services.suggestion_kinds import Decision, Effect, Kind
from echokeep.sources.echoes.indexing import KIND as ECHO
from echokeep.sources.echoes.indexing import PERSONAL
from echokeep.store import audit, suggestions, views
from echokeep.store.db import Db
from echokeep.store.suggestions import Stored

# A terminal and the page may decide the same suggestion at once.
_deciding = threading.Lock()


@cache
def kinds() -> dict[str, Kind]:
    return {kind.name: kind for kind in collect("echokeep.services.suggestion_kinds", "KINDS")}


def shown(db: Db, stored: Stored) -> Suggestion:
    texts = list(views.load(db, stored.entries).values())
    return Suggestion(
        stored.id,
        stored.kind,
        [entry.id for entry in texts],
        stored.reason,
        kinds()[stored.kind].accepting,
        texts,
        stored.details,
        stored.advice,
        stored.state,
        stored.made_at,
        stored.decided_by,
        stored.decided_at,
    )


def most_useful_first(db: Db, project_ids: Sequence[int]) -> list[Stored]:
    """The open suggestions."""
    found = (each for each in suggestions.in_state(db, project_ids, "open") if each.kind in kinds())
    return sorted(found, key=lambda each: (kinds()[each.kind].urgency, each.weight), reverse=True)


def listed(
    ctx: Context, project_ids: Sequence[int], state: SuggestionState, *, limit: int | None = None, offset: int = 0
) -> Suggestions:
    with ctx.store.read() as db:
        if state == "open":
            found = most_useful_first(db, project_ids)
        else:
            found = [each for each in suggestions.in_state(db, project_ids, state) if each.kind in kinds()]
            found.sort(key=lambda each: (each.decided_at, each.pk), reverse=True)
        return Suggestions([shown(db, each) for each in found[offset:][:limit]], len(found))


def require(db: Db, project_ids: Sequence[int], name: str) -> Stored:
    number = name.strip().lower().removeprefix("s")
    found = suggestions.find(db, project_ids, int(number)) if number.isdecimal() and len(number) < 18 else None
    if not found or found.kind not in kinds():
        raise EchokeepError(
            "SUGGESTION_UNKNOWN",
            f"this project has no suggestion {name[:40]!r}, or its entries have changed",
            fix="See what waits with `echokeep review`.",
        )
    return found


class Decider:
    """One person's decisions in one project."""

    def __init__(self, ctx: Context, project_ids: Sequence[int], folder: str, confirmed_by: str) -> None:
        self._ctx, self._project_ids, self._folder, self._confirmed_by = ctx, project_ids, folder, confirmed_by
        self._person = person_at(folder)

    def accept(self, name: str, *, keep: str | None = None, text: str | None = None) -> Decided:
        with self._deciding(name, is_open=True, keep=keep) as decision:
            effect = kinds()[decision.suggestion.kind].accept(self._ctx, decision._replace(text=text))
            return self._record(decision, "accepted", effect)

    def dismiss(self, name: str) -> Decided:
        with self._deciding(name, is_open=True) as decision:
            return self._record(decision, "dismissed", Effect("Dismissed. It will not be suggested again."))

    def undo(self, name: str) -> Decided:
        with self._deciding(name, is_open=False) as decision:
            if decision.suggestion.state == "accepted":
                kinds()[decision.suggestion.kind].undo(self._ctx, decision)
            return self._record(decision, "open", Effect("Undone. The suggestion is open again."))

    @contextmanager
    def _deciding(self, name: str, *, is_open: bool, keep: str | None = None) -> Iterator[Decision]:
        with _deciding:
            with self._ctx.store.read() as db:
                kind = kinds()[require(db, self._project_ids, name).kind]
            with nullcontext() if kind.writes_files else self._ctx.store.write():
                yield self._decision(name, is_open=is_open, keep=keep)

    def _decision(self, name: str, *, is_open: bool, keep: str | None) -> Decision:
        with self._ctx.store.read() as db:
            stored = require(db, self._project_ids, name)
            keys = sorted(views.keys(db, stored.entries), key=lambda key: stored.entries.index(key.pk))
            entries = views.load(db, stored.entries)
        if is_open and stored.state != "open":
            fix = f"Take that back with `echokeep review --undo {stored.id}`."
            raise EchokeepError("SUGGESTION_DECIDED", f"{stored.id} is {stored.state} already", fix=fix)
        if not is_open and stored.state == "open":
            raise EchokeepError("NO_VERDICT", f"{stored.id} has no decision to undo", fix="None is needed.")
        if keep is not None:
            kept = [key for key in keys if key.id.startswith(keep.strip().lower())]
            if len(kept) != 1:
                choices = ", ".join(key.id for key in keys)
                raise usage_error(f"{keep[:40]!r} is not one entry of {stored.id}", fix=f"Keep one of {choices}.")
            keys.sort(key=lambda key: key not in kept)
        return Decision(stored, keys, [entries[key.pk] for key in keys], self._folder, self._person, self._confirmed_by)

    def _record(self, decision: Decision, state: SuggestionState, effect: Effect) -> Decided:
        stored, now = decision.suggestion, self._ctx.timestamp()
        with self._ctx.store.write() as db:
            if state == "open":
                suggestions.reopen(db, stored.pk)
            else:
                suggestions.decide(db, stored.pk, state, by=self._person, at=now, undo=effect.undo)
            note = f"{stored.kind} {stored.id}; confirmed by {self._confirmed_by}"
            subjects = [(key.project_id, key.id) for key in decision.keys] or [(stored.project_id, stored.id)]
            changes = (audit.Change(*each, "suggestion", stored.state, state, self._person, note) for each in subjects)
            audit.record(db, changes, at=now)
            # Accepting may have changed one of its entries, which takes an open suggestion away.
            after = next(iter(suggestions.load(db, [stored.pk])), stored._replace(state=state))
            lines = [
                LineToEdit(entry.id, entry.path, entry.line or 1)
                for entry in effect.retired
                if entry.kind not in (ECHO, PERSONAL) and entry.path and entry.path.startswith("/")
            ]
            return Decided(shown(db, after), effect.done, lines)
