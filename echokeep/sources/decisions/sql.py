"""What linking decision records needs from the store."""

import json

from echokeep.model.entries import Place
from echokeep.store.db import Db

# `made_by` of the links that records state.
STATED = "record"


def records(db: Db, project_id: int, kind: str) -> dict[str, int]:
    """The entry of each file that is one entry."""
    return dict(
        db.rows(
            "SELECT f.path, p.entry FROM places f JOIN placements p ON p.place = f.id"
            " WHERE f.project_id = ? AND f.kind = ? GROUP BY f.id HAVING count(*) = 1",
            (project_id, kind),
        )
    )


def memos(db: Db, project_id: int, kind: str) -> dict[str, list[list[str]]]:
    query = "SELECT path, memo FROM files WHERE project_id = ? AND kind = ? AND memo IS NOT NULL"
    return {path: json.loads(memo) for path, memo in db.rows(query, (project_id, kind))}


def stated_links(db: Db, project_id: int) -> set[tuple[int, int]]:
    query = (
        "SELECT l.source, l.target FROM entries e JOIN links l ON l.source = e.pk"
        " WHERE e.project_id = ? AND l.kind = 'supersedes' AND l.made_by = ?"
    )
    return set(db.rows(query, (project_id, STATED)))


def set_rank(db: Db, place: Place) -> bool:
    """False if the place has this rank already."""
    query = "UPDATE places SET rank = ?1 WHERE project_id = ?2 AND path = ?3 AND kind = ?4 AND rank != ?1"
    return bool(db.execute(query, (int(place.rank), place.project_id, place.path, place.kind)).rowcount)
