"""What `compact` and the writer read from the store and note in it."""

from collections.abc import Iterable

from echokeep.model.entries import Place, Rank
from echokeep.store import placements
from echokeep.store.db import EACH, Db, each


def active(db: Db, pks: Iterable[int]) -> list[int]:
    return db.column(f"SELECT pk FROM entries WHERE state = 'active' AND pk IN {EACH}", (each(pks),))


def retired(db: Db, pks: Iterable[int]) -> dict[int, str]:
    """The ids of those that were ruled out or replaced."""
    query = f"SELECT pk, id FROM entries WHERE state IN ('rejected', 'deprecated', 'superseded') AND pk IN {EACH}"
    return dict(db.rows(query, (each(pks),)))


def archives_of(db: Db, pks: Iterable[int]) -> list[tuple[int, str]]:
    return db.rows(
        "SELECT p.entry, f.path FROM placements p JOIN places f ON f.id = p.place"
        f" WHERE p.entry IN {EACH} AND f.rank = {Rank.ARCHIVE:d} AND NOT p.absent",
        (each(pks),),
    )


def copy_placements(db: Db, source: int, target: Place, lines: dict[int, int]) -> None:
    """Place entries in `target`, at these lines, as the place `source` has them."""
    place = placements.place_id(db, target)
    db.many(
        "INSERT OR REPLACE INTO placements (entry, place, line, digest, absent)"
        " SELECT entry, ?, ?, digest, 0 FROM placements WHERE entry = ? AND place = ?",
        [(place, line, pk, source) for pk, line in lines.items()],
    )


def with_archival_entries(db: Db, kind: str) -> list[tuple[str, int]]:
    """The registered projects' main files that hold archival entries: each path, and how many."""
    return db.rows(
        "SELECT f.path, count(*) FROM projects r"
        " CROSS JOIN entries e ON e.project_id = r.id AND e.state = 'active' AND e.layer = 'archival'"
        " CROSS JOIN placements p ON p.entry = e.pk CROSS JOIN places f ON f.id = p.place"
        f" WHERE NOT r.removed AND e.kind = ? AND f.rank = {Rank.MAIN:d} GROUP BY f.id ORDER BY f.path",
        (kind,),
    )


def others_write(db: Db, project_id: int, kind: str) -> bool:
    """Whether the project has an echo that echokeep did not save."""
    return bool(
        db.value(
            "SELECT 1 FROM entries e CROSS JOIN texts t ON t.pk = e.pk WHERE e.project_id = ? AND e.kind = ?"
            f" AND NOT {placements.SAVED} LIMIT 1",
            (project_id, kind),
        )
    )
