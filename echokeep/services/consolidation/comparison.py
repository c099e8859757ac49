"""Judging an entry against its neighbours, with what the texts alone do not say: age, scope and place."""

import math
from array import array
from contextlib import suppress
from datetime import datetime
from functools import lru_cache
from operator import mul
from typing import NamedTuple

from echokeep.memory.context import Context
from echokeep.model.comparing.judgement import Judgement, judge
from echokeep.model.comparing.signs import other_subjects
from echokeep.model.comparing.statement import Statement, read_statement
from echokeep.model.rules import STEP
from echokeep.model.text_keys import is_stock_phrase
from echokeep.search.embeddings.client import Embedder, ModelUnavailable
from echokeep.services.consolidation.neighbours import Neighbours
from echokeep.store import comparing
from echokeep.store.comparing import Note
from echokeep.store.db import Store

# People keep these files current as a whole, and their entries have no date of their own.
RULE_FILES = ("instructions", "personal_instructions")
_TOGETHER_SECONDS = 60
# Rules that were written to stand together seldom repeat or reverse each other, however alike they look.
_SURE_OF_RULES, _CERTAIN = 0.8, 0.95
# With this many different values in one sentence, it is a list or a log.
_SERIES = 3
_RUNNER_UP = 0.15
_EMBEDDED_CHARACTERS = 1500


class Match(NamedTuple):
    old: Note
    new: Note
    judgement: Judgement

    def other_than(self, note: Note) -> Note:
        return self.new if self.old.pk == note.pk else self.old


@lru_cache(maxsize=64)
def _forbids(heading: str) -> bool:
    return read_statement(heading).turns_down


def text_of(note: Note) -> str:
    """A bullet under "Never do these:" says the opposite without that line."""
    last = note.title.rpartition(STEP)[2]
    if last.endswith(":") and note.kind in RULE_FILES and _forbids(last):
        return f"Never {note.content.lstrip('-*+ ')}"
    return note.content or note.title


def _is_curated(note: Note) -> bool:
    """Claude's index of its memory is kept like an instruction file."""
    return note.kind in RULE_FILES or (note.kind == "claude" and "#" in note.source)


def scope_of(note: Note) -> set[str]:
    return {tag for tag in note.tags.splitlines() if tag.startswith("scope:")}


class Remembered:
    """What one round need not work out again on its next page."""

    def __init__(self, store: Store) -> None:
        self.neighbours = Neighbours(store)
        self.read = lru_cache(maxsize=1024)(read_statement)


class Comparer:
    """For one page of entries. It reads in short snapshots, since the WAL cannot be emptied while one is open."""

    def __init__(self, ctx: Context, *, model_wait: float, remembered: Remembered | None = None) -> None:
        self._ctx, self._model_wait = ctx, model_wait
        self._has_model = ctx.settings.embeddings.enabled and Embedder.of(ctx).is_downloaded
        remembered = remembered or Remembered(ctx.store)
        self.neighbours, self._read = remembered.neighbours, remembered.read
        self._vectors: dict[str, bytes | None] = {}
        self._seen: dict[str, str] = {}
        self._judged: dict[tuple[int, int], Match | None] = {}

    def statement(self, note: Note) -> Statement:
        return self._read(text_of(note))

    def _notes(self, pks: list[int]) -> list[Note]:
        with self._ctx.store.read() as db:
            return list(comparing.notes(db, pks).values())

    def _seen_at(self, entry_id: str) -> str:
        if entry_id not in self._seen:
            with self._ctx.store.read() as db:
                self._seen[entry_id] = comparing.seen_at(db, entry_id)
        return self._seen[entry_id]

    def _vector(self, text: str) -> bytes | None:
        if text not in self._vectors:
            self._vectors[text] = self._embed(text)
        return self._vectors[text]

    def _embed(self, text: str) -> bytes | None:
        if self._has_model:
            with suppress(ModelUnavailable):
                Embedder.of(self._ctx).load(wait=self._model_wait)
                return Embedder.of(self._ctx).embed([text[:_EMBEDDED_CHARACTERS]])[0]
        self._has_model = False
        return None

    def _cosine(self, old: Note, new: Note) -> float | None:
        """Of the texts alone: a stored vector takes in the title, which all rules of a section share."""
        a, b = self._vector(text_of(old)), self._vector(text_of(new))
        if not (a and b):
            return None
        x, y = array("b", a), array("b", b)
        return float(sum(map(mul, x, y)) / (math.hypot(*x) * math.hypot(*y)))

    def _seen_together(self, a: Note, b: Note) -> bool:
        first, second = self._seen_at(a.id), self._seen_at(b.id)
        if not (first and second):
            return first == second
        return abs(datetime.fromisoformat(first) - datetime.fromisoformat(second)).total_seconds() < _TOGETHER_SECONDS

    def _by_age(self, a: Note, b: Note) -> list[Note]:
        undated = a.kind in RULE_FILES or b.kind in RULE_FILES
        if a.date != b.date and not undated:
            return sorted((a, b), key=lambda note: note.date)
        if not self._seen_together(a, b):
            return sorted((a, b), key=lambda note: self._seen_at(note.id))
        return sorted((a, b), key=lambda n: (self.statement(n).announces_change, n.kind not in RULE_FILES, n.pk))

    def _are_apart(self, old: Note, new: Note, judgement: Judgement) -> bool:
        """Whether their places say that both hold, each in its own."""
        scopes = scope_of(old), scope_of(new)
        if all(scopes) and scopes[0] != scopes[1]:
            return True
        # "Agreed by the team" takes its meaning from its title.
        if is_stock_phrase(old.content) and old.content == new.content and old.title != new.title:
            return not all(self._read(note.title).words & self.statement(note).words for note in (old, new))
        if other_subjects(*(self._read(f"{note.title} {note.content[:200]}") for note in (old, new))):
            return not judgement.explicit
        ageless = {old.kind, new.kind} <= {*RULE_FILES, "claude"} and self._seen_together(old, new)
        if ageless and judgement.relation == "reversal" and not judgement.explicit and judgement.certainty < _CERTAIN:
            return True
        if not (_is_curated(old) and _is_curated(new)):
            return False
        if not judgement.explicit and judgement.certainty < _SURE_OF_RULES:
            return True
        if judgement.relation == "repeat":
            return old.source == new.source and (old.title == new.title or judgement.certainty < _CERTAIN)
        # A folder's own rule is an exception to the general one, and one file's rules are written to stand together.
        added_against = judgement.explicit and not self._seen_together(old, new)
        return scopes[0] != scopes[1] or (old.source == new.source and not added_against)

    def compare(self, a: Note, b: Note) -> Match | None:
        pair = (min(a.pk, b.pk), max(a.pk, b.pk))
        if pair not in self._judged:
            old, new = self._by_age(a, b)
            judgement = judge(self.statement(old), self.statement(new), lambda: self._cosine(old, new))
            stands = judgement and not self._are_apart(old, new, judgement)
            self._judged[pair] = Match(old, new, judgement) if judgement and stands else None
        return self._judged[pair]

    def matches(self, note: Note) -> list[Match]:
        """What it repeats or disagrees with in its project, rejected entries included."""
        near = self.neighbours.of(text_of(note), self.statement(note), note.project_id, note.pk)
        others = [
            other
            for other in self._notes(near)
            if other.is_lesson and other.project_id == note.project_id and other.state in ("active", "rejected")
        ]
        found = list(filter(None, (self.compare(note, other) for other in others)))
        repeats = [match for match in found if match.judgement.relation == "repeat"]
        reversals = [m for m in found if m.judgement.relation == "reversal" and m.old.state == m.new.state == "active"]
        if len({match.judgement.reason for match in reversals if not match.judgement.explicit}) >= _SERIES:
            reversals = [match for match in reversals if match.judgement.explicit]
        best = max((match.judgement.certainty for match in reversals), default=0)
        return repeats + [match for match in reversals if match.judgement.certainty >= best - _RUNNER_UP]

    def repeats_elsewhere(self, note: Note, project_id: int | None) -> list[Note]:
        """Active entries that say the same in another project: the one named, or (None) any."""
        near = self.neighbours.by_words(text_of(note), project_id, but=note.pk, least=0.4)
        others = (other for other in self._notes(near) if other.project_id != note.project_id)
        matches = (self.compare(note, other) for other in others if other.state == "active")
        return [match.other_than(note) for match in matches if match and match.judgement.relation == "repeat"]
