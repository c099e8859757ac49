"""Each entry's files, and its line in each."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import PurePath

from echokeep.model.entries import Place, Proposal, Rank
from echokeep.model.identity import Known
from echokeep.model.kept import PREFIX, SAVED_SOURCES
from echokeep.store.db import EACH, Db, each

_KNOWN = "e.pk, e.id, e.hash, e.identity, e.digest, e.role"
# A condition on `texts t`.
SAVED = f"({' OR '.join(f't.source GLOB {pattern!r}' for pattern in SAVED_SOURCES)})"
_BEST_OTHER_RANK = (
    "(SELECT min(f.rank) FROM placements o JOIN places f ON f.id = o.place"
    " WHERE o.entry = e.pk AND o.place != ?1 AND NOT o.absent)"
)


def place_id(db: Db, place: Place) -> int:
    found = db.value("SELECT id FROM places WHERE path = ? AND project_id = ?", (place.path, place.project_id))
    return int(
        found
        or db.value(
            "INSERT INTO places (project_id, path, kind, rank) VALUES (?, ?, ?, ?) RETURNING id",
            (place.project_id, place.path, place.kind, int(place.rank)),
        )
    )


def drop_if_empty(db: Db, place: int) -> None:
    db.execute(
        "DELETE FROM places WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM placements WHERE place = ?1)",
        (place,),
    )


def paths_of(db: Db, pks: Iterable[int], *, kind: str | None = None) -> list[str]:
    return db.column(
        f"SELECT DISTINCT f.path FROM placements p JOIN places f ON f.id = p.place WHERE p.entry IN {EACH}"
        " AND f.kind = coalesce(?, f.kind)",
        (each(pks), kind),
    )


def kinds_holding(db: Db, pks: Iterable[int]) -> dict[int, list[str]]:
    """For each entry, the kinds of the places on this machine that hold its stored text, the main one first."""
    kinds = defaultdict(list)
    for pk, kind in db.rows(
        "SELECT p.entry, f.kind FROM placements p CROSS JOIN places f ON f.id = p.place CROSS JOIN entries e"
        f" ON e.pk = p.entry WHERE p.entry IN {EACH} AND p.digest = e.digest AND f.rank != {Rank.REMOTE:d}"
        " ORDER BY p.absent, f.rank",
        (each(pks),),
    ):
        kinds[pk].append(kind)
    return kinds


def entries_at(db: Db, project_id: int, path: str) -> dict[int, int]:
    """The key of the entry that starts on each line of a file."""
    return dict(
        db.rows(
            "SELECT p.line, p.entry FROM places f JOIN placements p ON p.place = f.id"
            " WHERE f.path = ? AND f.project_id = ? AND NOT p.absent",
            (path, project_id),
        )
    )


def holds_more_than(db: Db, project_id: int, path: str, entries: int) -> bool:
    return bool(
        db.value(
            "SELECT 1 FROM places f JOIN placements p ON p.place = f.id WHERE f.path = ? AND f.project_id = ?"
            " LIMIT 1 OFFSET ?",
            (path, project_id, entries),
        )
    )


def own(db: Db, place: int, from_line: int) -> list[Known]:
    rows = db.rows(
        f"SELECT {_KNOWN}, iif(t.content = '', t.title, NULL), {_BEST_OTHER_RANK}, p.line, p.digest, p.absent"
        " FROM placements p JOIN entries e ON e.pk = p.entry JOIN texts t ON t.pk = e.pk"
        " WHERE p.place = ?1 AND p.line >= ?2 ORDER BY p.absent, p.line",
        (place, from_line),
    )
    return list(map(Known._make, rows))


def others(db: Db, place: int, project_id: int, proposals: list[Proposal]) -> list[Known]:
    """The project's entries outside this place that share a body or a name with one of the proposals."""
    if not proposals or not db.value("SELECT 1 FROM entries WHERE project_id = ? LIMIT 1", (project_id,)):
        return []
    rows = db.rows(
        f"SELECT {_KNOWN}, NULL, {_BEST_OTHER_RANK} FROM entries e WHERE e.pk IN ("
        " SELECT pk FROM entries WHERE identity IN (SELECT value FROM json_each(?3)) UNION"
        " SELECT pk FROM entries WHERE hash IN (SELECT value FROM json_each(?4)) AND +state = 'missing')"
        " AND +e.project_id = ?2 AND NOT EXISTS (SELECT 1 FROM placements WHERE entry = e.pk AND place = ?1)"
        " ORDER BY e.pk",
        (place, project_id, each(p.identity for p in proposals), each(p.hash for p in proposals)),
    )
    found, hashes = [Known(*row) for row in rows], {proposal.hash for proposal in proposals}
    apart = _saved_apart(db, place, [known.pk for known in found if known.hash not in hashes])
    return [known for known in found if known.pk not in apart]


def _saved_apart(db: Db, place: int, pks: list[int]) -> set[int]:
    """Those saved to files of another name. Two saves on one day may share a title, and neither is an edit."""
    if not pks:
        return set()
    name = PurePath(db.value("SELECT path FROM places WHERE id = ?", (place,))).name
    rows = db.rows(
        "SELECT p.entry, f.path FROM placements p CROSS JOIN places f ON f.id = p.place CROSS JOIN texts t"
        f" ON t.pk = p.entry WHERE p.entry IN {EACH} AND {SAVED} AND f.path LIKE '%/%.md'",
        (each(pks),),
    )
    return {pk for pk, _ in rows} - {pk for pk, path in rows if PurePath(path).name == name}


def placed(db: Db, pks: Iterable[int]) -> set[int]:
    return set(db.column(f"SELECT entry FROM placements WHERE entry IN {EACH}", (each(pks),)))


def unkeep(db: Db, pks: list[int]) -> None:
    """Take these entries out of the places in which they are kept."""
    emptied = db.column(
        f"DELETE FROM placements AS p WHERE entry IN {EACH}"
        f" AND (SELECT path FROM places WHERE id = p.place) GLOB '{PREFIX}*' RETURNING place",
        (each(pks),),
    )
    for place in set(emptied):
        drop_if_empty(db, place)


def put(db: Db, place: int, placed: Iterable[tuple[int, Proposal]]) -> None:
    rows = ((pk, place, proposal.draft.line, proposal.digest, 0) for pk, proposal in placed)
    db.insert("placements (entry, place, line, digest, absent)", rows, verb="INSERT OR REPLACE")


def mark_absent(db: Db, place: int, pks: list[int]) -> None:
    db.execute(f"UPDATE placements SET absent = 1 WHERE place = ? AND entry IN {EACH}", (place, each(pks)))


def drop(db: Db, place: int, path: str, pks: list[int]) -> None:
    db.execute(f"DELETE FROM placements WHERE place = ? AND entry IN {EACH}", (place, each(pks)))
    db.execute(f"UPDATE entries SET last_path = ? WHERE pk IN {EACH}", (path, each(pks)))


def take_outdated(db: Db, pks: list[int]) -> list[str]:
    """Files to read again because they hold one of these entries, but none has its stored text."""
    places = db.column(
        f"UPDATE placements AS p SET digest = 0 WHERE entry IN {EACH} AND NOT EXISTS ("
        " SELECT 1 FROM placements o JOIN entries e ON e.pk = o.entry JOIN places f ON f.id = o.place"
        f" WHERE o.entry = p.entry AND o.digest = e.digest AND f.rank < {Rank.REMOTE:d})"
        f" AND (SELECT rank FROM places WHERE id = p.place) < {Rank.REMOTE:d} RETURNING place",
        (each(pks),),
    )
    return db.column(f"SELECT path FROM places WHERE id IN {EACH}", (each(places),))


def missing_from(db: Db, project_id: int, path: str) -> list[int]:
    """Entries that were last seen in this file and now stand nowhere."""
    return db.column(
        "SELECT pk FROM entries e WHERE project_id = ? AND state != 'active' AND last_path = ?"
        " AND NOT EXISTS (SELECT 1 FROM placements WHERE entry = e.pk)",
        (project_id, path),
    )
