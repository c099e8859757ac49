"""The outbox. Triggers add a row in the transaction of each change; see the migration."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from echokeep.store.db import EACH, Db, each
from echokeep.store.verdicts import same_body_sql

ChangeKind = Literal["entry", "deletion", "verdict", "link"]
_AFRESH = "dead = 0, attempts = 0, not_before = 0, error = NULL"
_OF_ENTRY = "project_id = ? AND kind = 'entry' AND subject = ? || ''"


class Change(NamedTuple):
    id: int
    kind: ChangeKind
    subject: str  # an entry's key here, a deleted entry's key on the server, a hash, or `KIND SOURCE TARGET`
    stamp: int
    seen: int
    base: int | None
    hash: str | None  # of a deleted entry: both parts of its `TextKey`
    judged: bool
    private: bool
    attempts: int


class DeadLetter(NamedTuple):
    kind: ChangeKind
    subject: str  # an entry's id, where it is about one
    attempts: int
    error: str


def due(db: Db, project_id: int, *, after: int, limit: int, now: float | None, longest_wait: float) -> list[Change]:
    """The next changes to send. With `now` None, also those that are in backoff."""
    # A wait beyond the longest backoff means that the clock was set back.
    rows = db.rows(
        f"SELECT {', '.join(Change._fields)} FROM team_outbox INDEXED BY ix_team_outbox_project_id"
        " WHERE project_id = ?1 AND id > ?2 AND NOT dead AND (?3 IS NULL OR not_before <= ?3 OR not_before > ?3 + ?4)"
        " ORDER BY id LIMIT ?5",
        (project_id, after, now, longest_wait, limit),
    )
    return list(map(Change._make, rows))


def waiting(db: Db, project_id: int, kind: ChangeKind, subjects: Iterable[object]) -> set[str]:
    """Those of these subjects that have a change which is not sent yet."""
    query = f"SELECT subject FROM team_outbox WHERE project_id = ? AND kind = ? AND subject IN {EACH}"
    return set(db.column(query, (project_id, kind, each(map(str, subjects)))))


def confirm(db: Db, changes: Iterable[Change]) -> None:
    """A row that has changed again while it was on its way stays."""
    db.many("DELETE FROM team_outbox WHERE id = ? AND stamp = ?", [(change.id, change.stamp) for change in changes])


def rebase(db: Db, sent: Iterable[tuple[Change, int]]) -> None:
    """What is left of these changes starts from the digest that was sent."""
    query = "UPDATE team_outbox SET base = ? WHERE id = ? AND kind = 'entry' AND subject = ?"
    db.many(query, [(digest, change.id, change.subject) for change, digest in sent])


def refuse(db: Db, change: Change, error: str, *, not_before: float, dead: bool) -> None:
    db.execute(
        "UPDATE team_outbox SET attempts = attempts + 1, error = ?, not_before = ?, dead = ?"
        " WHERE id = ? AND stamp = ?",
        (error, not_before, dead, change.id, change.stamp),
    )


def revive(db: Db, project_id: int) -> int:
    query = f"UPDATE team_outbox SET {_AFRESH} WHERE project_id = ? AND dead"
    return db.execute(query, (project_id,)).rowcount


def forget_seen(db: Db, project_id: int) -> None:
    db.execute("UPDATE team_outbox SET seen = 0 WHERE project_id = ?", (project_id,))


def counts(db: Db, project_id: int) -> tuple[int, int]:
    """Pending and dead."""
    query = "SELECT count(*) FILTER (WHERE NOT dead), count(*) FILTER (WHERE dead) FROM team_outbox"
    pending, dead = db.rows(f"{query} WHERE project_id = ?", (project_id,))[0]
    return pending, dead


def dead_letters(db: Db, project_id: int) -> list[DeadLetter]:
    rows = db.rows(
        "SELECT o.kind, coalesce(e.id, substr(o.subject, 1, 24)), o.attempts, o.error FROM team_outbox o"
        " LEFT JOIN entries e ON o.kind = 'entry' AND e.pk = CAST(o.subject AS INTEGER)"
        " WHERE o.project_id = ? AND o.dead ORDER BY o.id",
        (project_id,),
    )
    return list(map(DeadLetter._make, rows))


def _add(kind: ChangeKind, subject: str, tables: str, where: str, *, hash: str = "NULL") -> str:
    return (
        "INSERT INTO team_outbox (project_id, kind, subject, stamp, seen, hash)"
        f" SELECT s.project_id, '{kind}', {subject}, random(), s.cursor, {hash} FROM team_shares s {tables}"
        f" WHERE s.project_id = ?1 AND {where} ON CONFLICT (project_id, kind, subject) DO"
    )


def add_everything(db: Db, project_id: int) -> None:
    """Queue all that the project has to share. What the server has already, it will not take again."""
    shared = "+e.project_id = ?1 AND e.shareable"
    for statement in (
        _add("entry", "e.pk", "CROSS JOIN entries e", f"{shared} AND e.state != 'missing'"),
        _add(
            "verdict",
            "v.hash",
            "CROSS JOIN verdicts v",
            f"v.project_id = ?1 AND EXISTS (SELECT 1 FROM entries e"
            f" WHERE {same_body_sql('e.hash', 'v.hash')} AND {shared})",
        ),
        _add(
            "link",
            "l.kind || ' ' || l.source || ' ' || l.target",
            "CROSS JOIN links l CROSS JOIN entries e ON e.pk = l.source",
            f"{shared} AND l.made_by != 'automatic' AND (l.made_by != 'written' OR e.topic IS NULL)",
        ),
    ):
        db.execute(f"{statement} NOTHING", (project_id,))


def add_private(db: Db, project_id: int, pks: Iterable[int]) -> None:
    """The earlier versions of these entries hold text that has become private."""
    add = _add("entry", "e.pk", ", entries e", "e.pk = ?2 AND e.shareable")
    listed = [(project_id, pk) for pk in pks]
    db.many(f"{add} NOTHING", listed)
    db.many(f"UPDATE team_outbox SET private = 1, stamp = random(), {_AFRESH} WHERE {_OF_ENTRY}", listed)


def hurry(db: Db, project_id: int, pks: Iterable[int]) -> None:
    """End the backoff of these entries' changes."""
    db.many(f"UPDATE team_outbox SET {_AFRESH} WHERE {_OF_ENTRY}", [(project_id, pk) for pk in pks])


def add_deletions(db: Db, project_id: int, hashes: dict[str, str]) -> None:
    """Withdraw these keys, whose text with this hash is forgotten here."""
    statement = _add("deletion", "?2", "", "1", hash="?3")
    db.many(f"{statement} NOTHING", [(project_id, *pair) for pair in hashes.items()])
