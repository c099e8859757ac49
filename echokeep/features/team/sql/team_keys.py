"""Entries as sharing sees them: their keys on the server, and whether a file here holds them."""

from collections.abc import Iterable
from typing import NamedTuple

from echokeep.api.entries import Origin, Tier
from echokeep.model.entries import Place, Rank
from echokeep.model.text_keys import TextKey
from echokeep.store.db import EACH, Db, each
from echokeep.store.verdicts import same_body_sql

_IN_FILES = f"FROM placements p JOIN places f ON f.id = p.place WHERE p.entry = e.pk AND f.rank != {Rank.REMOTE:d}"


class Local(NamedTuple):
    pk: int
    key: str | None
    id: str
    shareable: bool
    hash: str
    identity: int
    digest: int
    role: str
    tier: Tier
    in_files: bool


class Outgoing(NamedTuple):
    """The rest of what is sent about an entry."""

    date: str
    origin: Origin
    category: str
    domain: str | None
    confidence: float
    author: str | None
    supersedes: str | None
    path: str | None  # a file that holds the stored text


_LOCAL = (
    "SELECT e.pk, k.key, e.id, e.shareable, e.hash, e.identity, e.digest, e.role, e.tier,"
    f" EXISTS (SELECT 1 {_IN_FILES}) FROM"
)


def by_pk(db: Db, pks: Iterable[int]) -> dict[int, Local]:
    query = f"{_LOCAL} entries e LEFT JOIN team_keys k ON k.entry = e.pk WHERE e.pk IN {EACH} ORDER BY e.pk"
    return {row[0]: Local._make(row) for row in db.rows(query, (each(pks),))}


def by_key(db: Db, project_id: int, keys: Iterable[str]) -> dict[str, Local]:
    query = f"{_LOCAL} team_keys k CROSS JOIN entries e ON e.pk = k.entry WHERE k.project_id = ? AND k.key IN {EACH}"
    return {row[1]: Local._make(row) for row in db.rows(query, (project_id, each(keys)))}


def keys_of(db: Db, project_id: int, pks: Iterable[int]) -> dict[int, str]:
    query = f"SELECT entry, key FROM team_keys WHERE +project_id = ? AND entry IN {EACH}"
    return dict(db.rows(query, (project_id, each(pks))))


def without_key(db: Db, project_id: int, identities: Iterable[int]) -> list[Local]:
    """Entries with one of these names that could be shared and are not yet."""
    rows = db.rows(
        f"{_LOCAL} entries e LEFT JOIN team_keys k ON k.entry = e.pk WHERE e.identity IN {EACH}"
        f" AND +e.project_id = ? AND k.key IS NULL AND e.shareable AND e.digest != 0 ORDER BY e.pk",
        (each(identities), project_id),
    )
    return list(map(Local._make, rows))


def not_in_files(db: Db, pks: Iterable[int]) -> list[int]:
    """Those whose stored text no file here holds."""
    query = f"SELECT pk FROM entries e WHERE pk IN {EACH} AND NOT EXISTS (SELECT 1 {_IN_FILES} AND p.digest = e.digest)"
    return db.column(query, (each(pks),))


def outgoing(db: Db, pks: Iterable[int]) -> dict[int, Outgoing]:
    rows = db.rows(
        "SELECT e.pk, e.date, e.origin, e.category, e.domain, e.confidence, e.author, e.supersedes,"
        f" (SELECT f.path {_IN_FILES} AND p.digest = e.digest ORDER BY f.rank LIMIT 1)"
        f" FROM entries e WHERE e.pk IN {EACH}",
        (each(pks),),
    )
    return {row[0]: Outgoing._make(row[1:]) for row in rows}


def bind(db: Db, project_id: int, rows: Iterable[tuple[int, str, int | None]]) -> None:
    """Give each entry its key, and its place in the server's order if it has one. A key has one entry."""
    db.many(
        "INSERT OR REPLACE INTO team_keys (project_id, entry, key, born) VALUES (?, ?, ?, ?)",
        ((project_id, *row) for row in rows),
    )


def remember_versions(db: Db, project_id: int, rows: Iterable[tuple[int, str]]) -> None:
    query = "INSERT OR IGNORE INTO team_versions (project_id, digest, key) VALUES (?, ?, ?)"
    db.many(query, ((project_id, *row) for row in rows))


def keys_of_versions(db: Db, project_id: int, digests: Iterable[int]) -> dict[int, str]:
    query = f"SELECT digest, key FROM team_versions WHERE project_id = ? AND digest IN {EACH}"
    return dict(db.rows(query, (project_id, each(digests))))


def fill_authors(db: Db, authors: Iterable[tuple[str | None, int]]) -> None:
    db.many("UPDATE entries SET author = ? WHERE pk = ? AND author IS NULL", authors)


def forgotten(db: Db, hashes: Iterable[str]) -> set[str]:
    """Those of these bodies that are forgotten under any title."""
    query = (
        f"SELECT value FROM json_each(?) WHERE EXISTS (SELECT 1 FROM tombstones WHERE {same_body_sql('hash', 'value')})"
    )
    return set(db.column(query, (each(hashes),)))


def is_forgotten(db: Db, key: str, title_key: str | None) -> bool:
    keys = (key, TextKey(key, title_key or "").titled)
    return bool(db.value("SELECT 1 FROM tombstones WHERE hash IN (?, ?)", keys))


def placed_digests(db: Db, place: int, pks: Iterable[int]) -> dict[int, int]:
    query = f"SELECT entry, digest FROM placements WHERE +place = ? AND entry IN {EACH}"
    return dict(db.rows(query, (place, each(pks))))


def standing_in(db: Db, place: int, *, limit: int) -> list[int]:
    return db.column("SELECT entry FROM placements WHERE place = ? LIMIT ?", (place, limit))


def count(db: Db, project_id: int) -> int:
    """The project's active entries that the server has."""
    return int(
        db.value(
            "SELECT count(*) FROM entries e CROSS JOIN team_keys k ON k.entry = e.pk"
            " WHERE e.project_id = ? AND k.born IS NOT NULL AND e.state = 'active'",
            (project_id,),
        )
    )


def left(db: Db, team: Place, path: str) -> list[int]:
    """Entries that were last seen in this file, and that now only the team holds."""
    return db.column(
        "SELECT e.pk FROM places t CROSS JOIN placements r ON r.place = t.id CROSS JOIN entries e ON e.pk = r.entry"
        " WHERE t.project_id = ? AND t.path = ? AND e.last_path = ?"
        f" AND NOT EXISTS (SELECT 1 {_IN_FILES})",
        (team.project_id, team.path, path),
    )
