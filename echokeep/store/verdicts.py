"""People's verdicts, which belong to a text rather than to an entry, and the texts they had forgotten."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from echokeep.api.entries import VerdictKind
from echokeep.store.db import EACH, Db, each


class Verdict(NamedTuple):
    project_id: int
    hash: str
    kind: VerdictKind
    identity: int
    person: str
    at: str
    reason: str | None


_COLUMNS = ", ".join(Verdict._fields)


def get(db: Db, project_id: int, content_hash: str) -> Verdict | None:
    rows = db.rows(f"SELECT {_COLUMNS} FROM verdicts WHERE project_id = ? AND hash = ?", (project_id, content_hash))
    return Verdict._make(rows[0]) if rows else None


def put(db: Db, verdict: Verdict) -> None:
    db.execute(f"INSERT OR REPLACE INTO verdicts ({_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?)", verdict)


def clear(db: Db, project_id: int, content_hash: str) -> None:
    db.execute("DELETE FROM verdicts WHERE project_id = ? AND hash = ?", (project_id, content_hash))


def judged_hashes(db: Db, project_id: int) -> set[str]:
    return set(db.column("SELECT hash FROM verdicts WHERE project_id = ?", (project_id,)))


def forgotten_hashes(db: Db) -> set[str]:
    return set(db.column("SELECT hash FROM tombstones"))


def forget_hash(db: Db, content_hash: str) -> None:
    db.execute("INSERT OR IGNORE INTO tombstones (hash) VALUES (?)", (content_hash,))


def request(db: Db, pk: int, reason: str, *, at: str) -> None:
    db.execute("INSERT OR REPLACE INTO verify_requests (entry, reason, at) VALUES (?, ?, ?)", (pk, reason, at))


def requests(db: Db, project_ids: Sequence[int]) -> dict[int, str]:
    """The reason given for each entry that an agent has asked a person to verify."""
    return dict(
        db.rows(
            "SELECT r.entry, r.reason FROM verify_requests r CROSS JOIN entries e ON e.pk = r.entry"
            f" WHERE e.state = 'active' AND e.project_id IN {EACH} ORDER BY r.at",
            (each(project_ids),),
        )
    )


def close_requests(db: Db, pks: Iterable[int]) -> None:
    db.execute(f"DELETE FROM verify_requests WHERE entry IN {EACH}", (each(pks),))
