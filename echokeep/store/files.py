"""Watched files as their handlers last saw them."""

import json
from typing import Any

from echokeep.store.db import Db
from echokeep.store.queue import Hint


def stamps(db: Db, project_id: int) -> dict[Hint, str]:
    rows = db.rows("SELECT kind, path, stamp FROM files WHERE project_id = ?", (project_id,))
    return {Hint(kind, path, project_id): stamp for kind, path, stamp in rows}


def memo(db: Db, hint: Hint) -> Any:
    """What the handler noted at its last read, or None."""
    return json.loads(db.value("SELECT memo FROM files WHERE kind = ? AND path = ?", hint[:2]) or "null")


def record(db: Db, hint: Hint, stamp: str | None, notes: object, *, at: str) -> None:
    if stamp is None:
        db.execute("DELETE FROM files WHERE kind = ? AND path = ?", hint[:2])
    else:
        db.execute(
            "INSERT OR REPLACE INTO files (kind, path, project_id, stamp, memo, read_at) VALUES (?, ?, ?, ?, ?, ?)",
            (*hint, stamp, None if notes is None else json.dumps(notes), at),
        )


def invalidate(db: Db, project_id: int, path: str | None = None) -> list[Hint]:
    """Have one file, or all of a project's, read in full again. Returns the hints to enqueue."""
    which = "project_id = ?1 AND ?2 IS NULL" if path is None else "+project_id = ?1 AND path = ?2"
    rows = db.rows(f"UPDATE files SET stamp = '', memo = NULL WHERE {which} RETURNING kind, path", (project_id, path))
    return [Hint(kind, file, project_id) for kind, file in rows]


def last_read(db: Db, project_id: int) -> str | None:
    at: str | None = db.value("SELECT max(read_at) FROM files WHERE project_id = ?", (project_id,))
    return at
