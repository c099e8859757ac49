"""What each agent session has been shown and has done."""

from collections.abc import Iterable
from typing import Literal

from echokeep.store.db import Db

ItemKind = Literal["entry", "notice", "file", "prompt"]


def items(db: Db, session: str, kind: ItemKind) -> list[str]:
    return db.column("SELECT value FROM session_items WHERE session = ? AND kind = ? ORDER BY rowid", (session, kind))


def add(db: Db, session: str, kind: ItemKind, values: Iterable[str], *, at: str) -> None:
    db.many(
        "INSERT OR IGNORE INTO session_items (session, kind, value, at) VALUES (?, ?, ?, ?)",
        [(session, kind, value, at) for value in values],
    )


def clear(db: Db, session: str, *kinds: ItemKind) -> None:
    db.many("DELETE FROM session_items WHERE session = ? AND kind = ?", [(session, kind) for kind in kinds])


def count_before(db: Db, moment: str) -> int:
    return int(db.value("SELECT count(*) FROM session_items WHERE at < ?", (moment,)))


def prune(db: Db, before: str) -> None:
    db.execute("DELETE FROM session_items WHERE at < ?", (before,))
