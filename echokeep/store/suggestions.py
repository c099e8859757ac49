"""Storing suggestions. A decided one stays, so that the same question is not asked again."""

import json
from collections.abc import Iterable, Mapping, Sequence
from hashlib import sha256
from typing import Any, NamedTuple

from echokeep.api.suggestions import SuggestionState
from echokeep.model.propose import clean
from echokeep.store.db import EACH, Db, each
from echokeep.store.projects import GLOBAL
from echokeep.store.reasons import Quotes
from echokeep.store.texts import Text


class Stored(NamedTuple):
    pk: int
    project_id: int
    kind: str
    reason: str
    weight: float
    state: SuggestionState
    advice: str | None
    made_at: str
    decided_by: str | None
    decided_at: str | None
    details: dict[str, Any]
    undo: dict[str, Any]
    entries: list[int]  # of an open one, only those that are active

    @property
    def id(self) -> str:
        """No entry's id starts with an `s`."""
        return f"s{self.pk}"


def _hashed(key: str) -> str:
    return sha256(key.encode(errors="replace")).hexdigest()[:32]


def suggest(
    db: Db,
    project_id: int,
    kind: str,
    entries: Sequence[int],
    reason: str,
    *,
    key: str,
    at: str,
    details: Mapping[str, Any] | None = None,
    weight: float = 0,
    needs: int | None = None,
) -> bool:
    """Store a suggestion, or bring the open one with this key up to date. True if it is new.

    One that a person has decided is left alone. `details` must be redacted already. Of two of a kind, the one with
    the greater `weight` is asked first. It is shown while `needs` of its entries are active: by default, all.
    """
    name = (project_id, kind, _hashed(key))
    known = db.rows("SELECT id, state FROM suggestions WHERE project_id = ? AND kind = ? AND key = ?", name)
    if known and known[0][1] != "open":
        return False
    words = (" ".join(clean(reason).split()), json.dumps(details or {}))
    pk = db.value(
        "INSERT INTO suggestions (project_id, kind, key, reason, details, weight, needs, made_at, state)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?, 'open') ON CONFLICT (project_id, kind, key) DO UPDATE SET"
        " reason = excluded.reason, details = excluded.details, weight = excluded.weight, needs = excluded.needs"
        " RETURNING id",
        (*name, *words, weight, len(entries) if needs is None else needs, at),
    )
    db.execute("DELETE FROM suggested_entries WHERE suggestion = ?", (pk,))
    db.insert(
        "suggested_entries (suggestion, entry, project_id, position)",
        ((pk, entry, project_id, position) for position, entry in enumerate(entries)),
    )
    return not known


def is_known(db: Db, project_id: int, kind: str, key: str) -> bool:
    """Whether `suggest` has seen this key: for a dry run."""
    query = "SELECT 1 FROM suggestions WHERE project_id = ? AND kind = ? AND key = ?"
    return bool(db.value(query, (project_id, kind, _hashed(key))))


def withdraw(db: Db, pks: Iterable[int]) -> None:
    db.execute(f"DELETE FROM suggestions WHERE id IN {EACH}", (each(pks),))


def blank(db: Db, pks: Sequence[int]) -> None:
    """Erase their text. An open one goes; a decided one stays, so that it is not asked again."""
    db.execute(f"DELETE FROM suggestions WHERE state = 'open' AND id IN {EACH}", (each(pks),))
    db.execute(f"UPDATE suggestions SET reason = '', details = '{{}}', advice = NULL WHERE id IN {EACH}", (each(pks),))


def of_kind(db: Db, kind: str) -> list[Stored]:
    """In every project and state."""
    return load(db, db.column("SELECT id FROM suggestions WHERE kind = ? ORDER BY id", (kind,)))


_MEMBERS = (
    "suggested_entries m CROSS JOIN entries e ON e.pk = m.entry"
    " WHERE m.suggestion = s.id AND (e.state = 'active' OR s.state != 'open')"
)
_STANDS = f"(s.state != 'open' OR s.needs <= (SELECT count(*) FROM {_MEMBERS}))"
# A global suggestion about several projects' entries is put before those projects only.
_IN_SCOPE = (
    f"s.project_id IN (SELECT value FROM json_each(:projects)) AND (s.project_id != {GLOBAL} OR s.needs = 0"
    f" OR EXISTS (SELECT 1 FROM {_MEMBERS} AND e.project_id IN (SELECT value FROM json_each(:projects))))"
)


def load(db: Db, pks: Sequence[int]) -> list[Stored]:
    """In the order given."""
    rows = db.rows(
        "SELECT id, project_id, kind, reason, weight, state, advice, made_at, decided_by, decided_at, details,"
        f" coalesce(undo, '{{}}'), (SELECT json_group_array(json_array(m.position, m.entry)) FROM {_MEMBERS})"
        f" FROM suggestions s WHERE id IN {EACH}",
        (each(pks),),
    )
    found = {
        row[0]: Stored._make(
            (*row, json.loads(details), json.loads(undo), [pk for _, pk in sorted(json.loads(placed))])
        )
        for *row, details, undo, placed in rows
    }
    return [found[pk] for pk in pks if pk in found]


def in_state(db: Db, project_ids: Sequence[int], state: SuggestionState) -> list[Stored]:
    query = f"SELECT id FROM suggestions s WHERE {_IN_SCOPE} AND s.state = :state AND {_STANDS} ORDER BY id"
    return load(db, db.column(query, {"projects": each(project_ids), "state": state}))


def find(db: Db, project_ids: Sequence[int], pk: int) -> Stored | None:
    query = f"SELECT id FROM suggestions s WHERE id = :pk AND {_IN_SCOPE} AND {_STANDS}"
    return next(iter(load(db, db.column(query, {"projects": each(project_ids), "pk": pk}))), None)


def about(db: Db, entries: Iterable[int]) -> list[Stored]:
    """The suggestions, open or decided, that name one of these entries."""
    query = (
        "SELECT id FROM suggestions s WHERE id IN"
        f" (SELECT suggestion FROM suggested_entries WHERE entry IN {EACH}) AND {_STANDS} ORDER BY id"
    )
    return load(db, db.column(query, (each(entries),)))


def decide(db: Db, pk: int, state: SuggestionState, *, by: str, at: str, undo: Mapping[str, Any]) -> None:
    query = "UPDATE suggestions SET state = ?, decided_by = ?, decided_at = ?, undo = ? WHERE id = ?"
    db.execute(query, (state, by, at, json.dumps(undo), pk))


def reopen(db: Db, pk: int) -> None:
    query = "UPDATE suggestions SET state = 'open', decided_by = NULL, decided_at = NULL, undo = NULL WHERE id = ?"
    db.execute(query, (pk,))


def advise(db: Db, pk: int, advice: str) -> None:
    db.execute("UPDATE suggestions SET advice = ? WHERE id = ?", (advice, pk))


def erase_quotes(db: Db, texts: list[Text]) -> None:
    """A trigger sees to the suggestions about these entries. Others may hold a lesson or advice that quotes them."""
    quotes = Quotes(texts)
    rows = db.rows("SELECT id, details, coalesce(advice, '') FROM suggestions WHERE details != '{}' OR advice NOT NULL")
    said = ((pk, " ".join([*map(str, json.loads(details).values()), advice])) for pk, details, advice in rows)
    quoting = each(pk for pk, words in said if quotes.are_in(words))
    db.execute(f"DELETE FROM suggestions WHERE id IN {EACH} AND state = 'open' AND details != '{{}}'", (quoting,))
    db.execute(f"UPDATE suggestions SET details = '{{}}', advice = NULL WHERE id IN {EACH}", (quoting,))
