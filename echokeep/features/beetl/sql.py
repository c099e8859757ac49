"""beetl's sessions as last read, the hashes of the finished ones, and how each project's mirror stands."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from echokeep.store.db import EACH, Db, each

# The `checkout` of a project's main checkout.
MAIN = ""


class Copy(NamedTuple):
    """A session's file in one checkout."""

    checkout: str
    file: str
    sha256: str
    readable: bool
    session_id: str | None
    finished: bool
    redactions: tuple[str, ...]


class Seal(NamedTuple):
    """The hash that a finished session must keep in one checkout."""

    session_id: str
    checkout: str
    sha256: str | None
    taken_at: str
    file: str | None = None
    redactions: tuple[str, ...] | None = None
    provisional: bool = False


class MirrorState(NamedTuple):
    purged: bool = False
    slug: str | None = None
    error: str | None = None
    entry_digest: str | None = None
    mirror_stamp: str | None = None


_AT = "project_id = ? AND checkout = ? AND file = ?"


def _copies(db: Db, where: str, *parameters: object) -> list[Copy]:
    rows = db.rows(f"SELECT {', '.join(Copy._fields)} FROM beetl_sessions WHERE {where}", parameters)
    return sorted(Copy._make((*row[:-1], tuple(json.loads(row[-1])))) for row in rows)


def copies(db: Db, project_id: int) -> list[Copy]:
    return _copies(db, "project_id = ?", project_id)


def copies_of(db: Db, project_id: int, session_id: str) -> list[Copy]:
    return _copies(db, "project_id = ? AND session_id = ?", project_id, session_id)


def copy_at(db: Db, project_id: int, checkout: str, file: str) -> Copy | None:
    return next(iter(_copies(db, _AT, project_id, checkout, file)), None)


def summary_at(db: Db, project_id: int, checkout: str, file: str) -> Any:
    stored = db.value(f"SELECT summary FROM beetl_sessions WHERE {_AT}", (project_id, checkout, file))
    return json.loads(stored or "null")


def put_copy(db: Db, project_id: int, copy: Copy, summary: object, cause_hash: str | None) -> None:
    db.execute(
        f"INSERT OR REPLACE INTO beetl_sessions (project_id, {', '.join(Copy._fields)}, summary, cause_hash)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (project_id, *copy[:-1], json.dumps(copy.redactions), json.dumps(summary), cause_hash),
    )


def mark_unreadable(db: Db, project_id: int, checkout: str, file: str, sha256: str) -> None:
    db.execute(
        "INSERT INTO beetl_sessions (project_id, checkout, file, sha256, readable, finished, redactions)"
        " VALUES (?, ?, ?, ?, 0, 0, '[]') ON CONFLICT DO UPDATE SET sha256 = excluded.sha256, readable = 0",
        (project_id, checkout, file, sha256),
    )


def drop_copy(db: Db, project_id: int, checkout: str, file: str) -> None:
    db.execute(f"DELETE FROM beetl_sessions WHERE {_AT}", (project_id, checkout, file))


def checkouts(db: Db, project_id: int) -> list[str]:
    """The linked worktrees, present or past, of which a session is still stored."""
    return db.column(
        "SELECT DISTINCT checkout FROM beetl_sessions WHERE project_id = ? AND checkout > ''", (project_id,)
    )


def summaries(db: Db, project_id: int) -> list[Any]:
    """One for each id, in order of id: the main checkout's if it has one, and the sealed file's among equals."""
    rows = db.rows(
        "SELECT session_id, summary FROM beetl_sessions c LEFT JOIN beetl_seals s"
        " USING (project_id, session_id, checkout) WHERE project_id = ? AND session_id IS NOT NULL"
        " ORDER BY session_id, checkout DESC, c.file IS s.file, c.file DESC",
        (project_id,),
    )
    return [json.loads(summary) for summary in dict(rows).values()]


def _seals(db: Db, where: str, *parameters: object) -> list[Seal]:
    rows = db.rows(f"SELECT {', '.join(Seal._fields)} FROM beetl_seals WHERE {where}", parameters)
    return [Seal._make((*row[:-2], row[-2] and tuple(json.loads(row[-2])), bool(row[-1]))) for row in rows]


def main_seals(db: Db, project_id: int) -> dict[str, Seal]:
    return {seal.session_id: seal for seal in _seals(db, "project_id = ? AND +checkout = ''", project_id)}


def seals_of(db: Db, project_id: int, session_id: str) -> dict[str, Seal]:
    """By checkout."""
    return {seal.checkout: seal for seal in _seals(db, "project_id = ? AND session_id = ?", project_id, session_id)}


def seals_at(db: Db, project_id: int, checkout: str, file: str) -> list[Seal]:
    return _seals(db, f"{_AT} AND sha256 IS NOT NULL", project_id, checkout, file)


def put_seal(db: Db, project_id: int, seal: Seal) -> None:
    redactions = None if seal.redactions is None else json.dumps(seal.redactions)
    db.execute(
        f"INSERT OR REPLACE INTO beetl_seals (project_id, {', '.join(Seal._fields)}) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        (project_id, *seal[:-2], redactions, seal.provisional),
    )


def confirm_seals(db: Db, project_id: int) -> None:
    db.execute("UPDATE beetl_seals SET provisional = 0 WHERE project_id = ? AND provisional", (project_id,))


def drop_seals_outside(db: Db, project_id: int, worktrees: Iterable[Path]) -> list[str]:
    """Let go of the hashes of worktrees that are no more. Returns their sessions' ids."""
    return db.column(
        f"DELETE FROM beetl_seals WHERE project_id = ? AND checkout > '' AND checkout NOT IN {EACH}"
        " RETURNING session_id",
        (project_id, each(map(str, worktrees))),
    )


def move_seals(db: Db, source: int, target: int) -> None:
    """Of two seals on one session the earlier stands, or else moving a project would launder an edit."""
    db.execute(
        "UPDATE OR REPLACE beetl_seals AS s SET project_id = ?2 WHERE project_id = ?1 AND checkout = ''"
        " AND sha256 IS NOT NULL AND NOT EXISTS (SELECT 1 FROM beetl_seals t WHERE t.project_id = ?2"
        " AND t.session_id = s.session_id AND t.checkout = '' AND t.taken_at < s.taken_at)",
        (source, target),
    )
    db.execute("DELETE FROM beetl_seals WHERE project_id = ?", (source,))


def sealed_and_absent(db: Db, project_id: int) -> list[str]:
    return db.column(
        "SELECT session_id FROM beetl_seals WHERE project_id = ?1 AND sha256 IS NOT NULL"
        " EXCEPT SELECT session_id FROM beetl_sessions WHERE project_id = ?1",
        (project_id,),
    )


def session_ids(db: Db, project_id: int) -> list[str]:
    return db.column(
        "SELECT session_id FROM beetl_seals WHERE project_id = ?1"
        " UNION SELECT session_id FROM beetl_sessions WHERE project_id = ?1 AND session_id IS NOT NULL",
        (project_id,),
    )


def mirror_states(db: Db) -> dict[int, MirrorState]:
    rows = db.rows(f"SELECT project_id, {', '.join(MirrorState._fields)} FROM beetl_mirrors")
    return {row[0]: MirrorState._make(row[1:]) for row in rows}


def mirror_state(db: Db, project_id: int) -> MirrorState:
    rows = db.rows(f"SELECT {', '.join(MirrorState._fields)} FROM beetl_mirrors WHERE project_id = ?", (project_id,))
    return MirrorState._make(rows[0]) if rows else MirrorState()


def update_mirror_state(db: Db, project_id: int, **changes: Any) -> None:
    old = mirror_state(db, project_id)
    if (new := old._replace(**changes)) != old:
        db.execute(
            f"INSERT OR REPLACE INTO beetl_mirrors (project_id, {', '.join(MirrorState._fields)})"
            " VALUES (?, ?, ?, ?, ?, ?)",
            (project_id, *new),
        )


def has_unread(db: Db, project_id: int, kind: str) -> bool:
    """Whether files of this kind wait for their first look."""
    return bool(
        db.value(
            "SELECT 1 FROM observations WHERE state IN ('pending', 'claimed') AND project_id = ? AND kind = ?"
            " AND NOT attempts AND NOT settled LIMIT 1",
            (project_id, kind),
        )
    )
