"""The audit trail: append-only (the migration's triggers see to that), and free of entry bodies.

Only `echokeep.store.reasons` changes it, to erase a note.
"""

from collections.abc import Iterable
from typing import NamedTuple

from echokeep.api.entries import Event
from echokeep.store.db import Db


class Change(NamedTuple):
    project_id: int
    subject: str
    action: str
    old: str | None = None
    new: str | None = None
    actor: str = "daemon"
    note: str | None = None


def record(db: Db, changes: Iterable[Change], *, at: str) -> None:
    db.insert(
        "audit (at, project_id, subject, action, old, new, actor, note)",
        ((at, *change) for change in changes),
        verb="INSERT OR FAIL",
    )


def record_creation(db: Db, first: int, last: int, *, actor: str, at: str) -> None:
    """Of the entries with these keys, and those between."""
    db.execute(
        "INSERT OR FAIL INTO audit (at, project_id, subject, action, new, actor)"
        " SELECT ?, project_id, id, 'created', 'active', ? FROM entries WHERE pk BETWEEN ? AND ? ORDER BY pk",
        (at, actor, first, last),
    )


_EVENTS = "SELECT at, subject, action, old, new, actor, note FROM audit"
# A name, and the names that `project merge` has folded into it.
_NAMES = (
    "WITH RECURSIVE names(name) AS (SELECT ? UNION SELECT old FROM names JOIN audit ON subject = name"
    " WHERE action = 'merged')"
)


def history(db: Db, subject: str) -> list[Event]:
    return [Event(*row) for row in db.rows(f"{_NAMES} {_EVENTS} WHERE subject IN names ORDER BY id", (subject,))]


def latest(db: Db, project_id: int, *, limit: int) -> list[Event]:
    """A project's newest events, oldest first."""
    mine = "project_id IN (SELECT CAST(substr(name, length('project:') + 1) AS INTEGER) FROM names)"
    rows = db.rows(f"{_NAMES} {_EVENTS} WHERE {mine} ORDER BY id DESC LIMIT ?", (f"project:{project_id}", limit))
    return [Event(*row) for row in reversed(rows)]
