"""The versions that lost a conflict, as the server keeps them."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from echokeep.store.db import EACH, Db, each
from echokeep.store.texts import Text


class Kept(NamedTuple):
    entry: int
    digest: int
    hash: str
    title: str
    content: str
    author: str
    reason: str
    at: str


def replace(db: Db, pks: Iterable[int], versions: Sequence[Kept]) -> bool:
    """Make these the entries' kept versions. True if one has gone."""
    old = db.rows(f"DELETE FROM team_lost WHERE entry IN {EACH} RETURNING entry, digest", (each(pks),))
    db.many(f"INSERT OR REPLACE INTO team_lost ({', '.join(Kept._fields)}) VALUES (?, ?, ?, ?, ?, ?, ?, ?)", versions)
    return bool(set(old) - {version[:2] for version in versions})


def listed(db: Db, project_ids: Sequence[int]) -> list[Any]:
    return db.rows(
        "SELECT e.id, l.title, l.content, l.author, l.reason, l.at FROM team_lost l CROSS JOIN entries e"
        f" ON e.pk = l.entry WHERE e.project_id IN {EACH} ORDER BY l.at, l.digest",
        (each(project_ids),),
    )


def of_file(db: Db, project_id: int, path: str) -> list[Text]:
    """The kept versions of entries that stand in a file, each under its entry's key."""
    rows = db.rows(
        "SELECT l.entry, l.title, l.content, '', '', '' FROM team_lost l CROSS JOIN placements p ON p.entry = l.entry"
        " CROSS JOIN places f ON f.id = p.place WHERE f.project_id = ? AND f.path = ?",
        (project_id, path),
    )
    return list(map(Text._make, rows))


def drop_project(db: Db, project_id: int) -> None:
    db.execute("DELETE FROM team_lost WHERE (SELECT project_id FROM entries WHERE pk = entry) = ?", (project_id,))
