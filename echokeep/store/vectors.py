"""Stored embeddings, and which entries still need one."""

from collections.abc import Sequence
from typing import NamedTuple

from echokeep.store.db import EACH, Db, each

_WAITING = (
    "entries e INDEXED BY entries_to_embed WHERE embedded = 0 AND state = 'active'"
    " AND project_id NOT IN (SELECT id FROM projects WHERE removed)"
)


class Waiting(NamedTuple):
    pk: int
    project_id: int
    digest: int
    archival: bool


def waiting(db: Db, limit: int) -> list[Waiting]:
    """The next entries to embed: live before archival, and the newest of a layer first."""
    query = f"SELECT pk, project_id, digest, layer = 'archival' FROM {_WAITING} ORDER BY layer DESC, pk DESC LIMIT ?"
    return list(map(Waiting._make, db.rows(query, (limit,))))


def backlog(db: Db, project_ids: Sequence[int] | None = None) -> int:
    if project_ids is None:
        return int(db.value(f"SELECT count(*) FROM {_WAITING}"))
    return int(db.value(f"SELECT count(*) FROM {_WAITING} AND project_id IN {EACH}", (each(project_ids),)))


def put(db: Db, entry: Waiting, vectors: list[bytes]) -> bool:
    """False, and nothing is stored, if the entry was edited or erased while it was being embedded."""
    mark = "UPDATE entries SET embedded = 1 WHERE pk = ? AND project_id = ? AND digest = ? AND embedded = 0"
    if not db.execute(mark, entry[:3]).rowcount:
        return False
    rows = [(entry.pk, entry.project_id, vector) for vector in vectors]
    db.many("INSERT INTO vectors (entry, project_id, vector) VALUES (?, ?, ?)", rows)
    return True


def clear(db: Db) -> None:
    db.execute("DELETE FROM vectors")
    db.execute("UPDATE entries SET embedded = 0 WHERE embedded")
