"""Turning what was noticed into suggestions, without asking again what a person has answered."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from echokeep.features.guards import checking as guards
from echokeep.memory.context import Context
from echokeep.services.consolidation.comparison import Match, scope_of
from echokeep.sources.echoes.indexing import KIND as ECHO
from echokeep.store import comparing, suggestions, verdicts, views
from echokeep.store.comparing import Note
from echokeep.store.db import Db
from echokeep.store.projects import GLOBAL

# More than a person can read side by side. Further repeats make a group of their own.
LARGEST_GROUP = 12


def _key(notes: Iterable[Note]) -> str:
    return " ".join(sorted(f"{note.id}:{note.hash}" for note in notes))


def _worth_keeping(note: Note) -> tuple[object, ...]:
    """What a person vouched for or wrote, what reaches furthest, and then the newest and fullest."""
    return (
        note.verified,
        not note.archival,
        not scope_of(note),
        note.kind == "instructions",
        note.shareable,
        note.date,
        len(note.content),
    )


def can_be_elevated(note: Note) -> bool:
    return note.kind == ECHO and note.shareable


class Suggester:
    """Writes in one transaction. `made` counts the new suggestions by kind."""

    def __init__(self, ctx: Context, db: Db, made: Counter[str]) -> None:
        self._ctx, self._db, self._made = ctx, db, made

    def suggest(self, project_id: int, kind: str, notes: Sequence[Note], reason: str, key: str, **more: Any) -> None:
        pks, now = [note.pk for note in notes], self._ctx.timestamp()
        self._made[kind] += suggestions.suggest(self._db, project_id, kind, pks, reason, key=key, at=now, **more)

    def _is_settled(self, match: Match) -> bool:
        """Whether the two are put before a person already, or were."""
        both = {match.old.pk, match.new.pk}
        # An edit blanks the reason, and makes it a new question.
        asked = (each for each in suggestions.about(self._db, both) if each.reason and both <= set(each.entries))
        return any(each.kind != "shared" for each in asked) or match.new.pk in comparing.linked(
            self._db, match.old.pk, "contradicts"
        )

    def pair(self, match: Match) -> None:
        old, new, judgement = match
        if "rejected" in (old.state, new.state):
            self._rewording(*sorted((old, new), key=lambda note: note.state == "rejected"))
        elif self._is_settled(match):
            return
        elif judgement.relation == "reversal":
            self.suggest(
                new.project_id, "reversal", [new, old], judgement.reason, _key([old, new]), weight=judgement.certainty
            )
        elif group := self._grown("repeat", [old, new]):
            guarded = {each.pk for each in guards.load(self._db.raw, [new.project_id])}
            group.sort(key=lambda note: (note.pk in guarded, _worth_keeping(note)), reverse=True)
            words = "have the same text" if len({note.hash for note in group}) == 1 else "say the same"
            reason = f"{len(group)} entries {words}"
            self.suggest(new.project_id, "repeat", group, reason, _key(group), weight=len(group), needs=2)

    def _rewording(self, note: Note, rejected: Note) -> None:
        if rejected.hash == note.hash:  # The verdict itself let this body in, under another title.
            return
        verdict = verdicts.on(self._db, rejected.project_id, views.keys(self._db, [rejected.pk])[0].text)
        # Rejecting one of two repeats is also how a person gets rid of a duplicate.
        if verdict and not note.verified and comparing.seen_at(self._db, note.id) >= f"{verdict.at[:19]}+00:00":
            reason = f"it rewords {rejected.id}, which {verdict.person} rejected: {verdict.reason}"
            self.suggest(note.project_id, "rejected", [note, rejected], reason, _key([note, rejected]), needs=1)

    def _grown(self, kind: str, seed: list[Note], fits: Callable[[list[Note]], bool] = bool) -> list[Note]:
        """These with the open groups that they are in, which are withdrawn. Empty if that would be no news."""
        pks = {note.pk for note in seed}
        groups = [each for each in suggestions.about(self._db, pks) if each.kind == kind and each.state == "open"]
        members = pks.union(*(group.entries for group in groups))
        if len(members) > LARGEST_GROUP or any(members == set(group.entries) for group in groups):
            return []
        apart = (
            each
            for each in suggestions.about(self._db, members)
            if each.reason and (each.kind == "reversal" or (each.kind == kind and each.state == "dismissed"))
        )
        notes = list(comparing.notes(self._db, members).values())
        if any(len(members.intersection(each.entries)) > 1 for each in apart) or not fits(notes):
            return []
        suggestions.withdraw(self._db, (group.pk for group in groups))
        self._made[kind] = max(self._made[kind] - len(groups), 0)
        return notes

    def shared(self, notes: list[Note]) -> None:
        if group := self._grown("shared", notes, lambda all_of_them: any(map(can_be_elevated, all_of_them))):
            group.sort(key=lambda note: (can_be_elevated(note), _worth_keeping(note)), reverse=True)
            count = len({note.project_id for note in group})
            self.suggest(GLOBAL, "shared", group, f"{count} projects learned this", _key(group), weight=count, needs=2)
