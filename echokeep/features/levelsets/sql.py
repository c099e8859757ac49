"""Reports and signals as last read, and each project's state of synthesis."""

from collections.abc import Iterable
from typing import NamedTuple

from echokeep.store.db import Db


class Filed(NamedTuple):
    """A report."""

    path: str
    conversation: str | None = None  # None if the file cannot be read
    tier: int | None = None
    date: str | None = None
    written: float = 0
    modified: float = 0
    digest: str = ""
    withholds: bool = False


class Posted(NamedTuple):
    """A signal."""

    path: str
    name: str
    type: str
    sender: str
    addressee: str
    subject: str
    urgent: bool
    open: bool


_FILED = ", ".join(Filed._fields)
_POSTED = ", ".join(Posted._fields)


def in_use(db: Db, project_id: int) -> bool:
    tables = ("levelset_reports", "levelset_signals", "levelset_projects")
    tests = (f"EXISTS (SELECT 1 FROM {table} WHERE project_id = ?1)" for table in tables)
    return bool(db.value(f"SELECT {' OR '.join(tests)}", (project_id,)))


def reporting_projects(db: Db) -> list[int]:
    return db.column("SELECT DISTINCT project_id FROM levelset_reports")


def reports(db: Db, project_id: int) -> list[Filed]:
    rows = db.rows(f"SELECT {_FILED} FROM levelset_reports WHERE project_id = ? ORDER BY path", (project_id,))
    return list(map(Filed._make, rows))


def newest_reports(db: Db, project_id: int) -> dict[str, tuple[float, int | None]]:
    """When each conversation last reported, and its tier then."""
    rows = db.rows(
        "SELECT conversation, max(written), tier FROM levelset_reports"
        " WHERE project_id = ? AND conversation IS NOT NULL GROUP BY 1",
        (project_id,),
    )
    return {conversation: (written, tier) for conversation, written, tier in rows}


def put_report(db: Db, project_id: int, path: str, row: Filed | None) -> bool:
    """Store the file's row, or (None) drop it. True if what it says has changed."""
    old = db.column("DELETE FROM levelset_reports WHERE path = ? RETURNING digest", (path,))
    if row:
        marks = ", ".join("?" * len(row))
        db.execute(f"INSERT INTO levelset_reports (project_id, {_FILED}) VALUES (?, {marks})", (project_id, *row))
    return old != ([row.digest] if row else [])


def put_signal(db: Db, project_id: int, path: str, row: Posted | None) -> Posted | None:
    """Store the file's row, or (None) drop it. Returns the one it had."""
    old = db.rows(f"DELETE FROM levelset_signals WHERE path = ? RETURNING {_POSTED}", (path,))
    if row:
        marks = ", ".join("?" * len(row))
        db.execute(f"INSERT INTO levelset_signals (project_id, {_POSTED}) VALUES (?, {marks})", (project_id, *row))
    return Posted._make(old[0]) if old else None


def open_signals(db: Db, project_id: int) -> list[Posted]:
    """Urgent ones first. Copies in worktrees are one signal, which is closed once any of them is."""
    rows = db.rows(
        f"SELECT {_POSTED}, min(length(path)) FROM levelset_signals WHERE project_id = ?"
        " GROUP BY name HAVING sum(NOT open) = 0 ORDER BY urgent DESC, name",
        (project_id,),
    )
    return [Posted._make(row[:-1]) for row in rows]


def is_urgent(db: Db, project_id: int, name: str) -> bool:
    query = "SELECT max(urgent) AND min(open) FROM levelset_signals WHERE project_id = ? AND name = ?"
    return bool(db.value(query, (project_id, name)))


def _ensure(db: Db, project_id: int) -> None:
    query = "INSERT OR IGNORE INTO levelset_projects (project_id, automatic, last_number) VALUES (?, 0, 0)"
    db.execute(query, (project_id,))


def is_automatic(db: Db, project_id: int) -> bool:
    return bool(db.value("SELECT automatic FROM levelset_projects WHERE project_id = ?", (project_id,)))


def set_automatic(db: Db, project_id: int, *, automatic: bool) -> None:
    _ensure(db, project_id)
    db.execute("UPDATE levelset_projects SET automatic = ?, due = NULL WHERE project_id = ?", (automatic, project_id))


def due(db: Db) -> dict[int, float]:
    return dict(db.rows("SELECT project_id, due FROM levelset_projects WHERE due IS NOT NULL"))


def set_due(db: Db, project_id: int, at: float) -> bool:
    """False if the project has not switched automatic synthesis on."""
    query = "UPDATE levelset_projects SET due = ? WHERE project_id = ? AND automatic"
    return bool(db.execute(query, (at, project_id)).rowcount)


def clear_due(db: Db, project_id: int, seen: float | None) -> None:
    """Unless a report has changed since `seen` was read."""
    db.execute("UPDATE levelset_projects SET due = NULL WHERE project_id = ? AND due = ?", (project_id, seen))


def last_number(db: Db, project_id: int) -> int:
    return int(db.value("SELECT last_number FROM levelset_projects WHERE project_id = ?", (project_id,)) or 0)


def set_last_number(db: Db, project_id: int, number: int) -> None:
    _ensure(db, project_id)
    db.execute("UPDATE levelset_projects SET last_number = ? WHERE project_id = ?", (number, project_id))


def raised(db: Db, project_id: int) -> list[str]:
    return db.column("SELECT mark FROM levelset_collisions WHERE project_id = ?", (project_id,))


def add_raised(db: Db, project_id: int, marks: Iterable[str]) -> None:
    db.many("INSERT INTO levelset_collisions (project_id, mark) VALUES (?, ?)", ((project_id, mark) for mark in marks))
