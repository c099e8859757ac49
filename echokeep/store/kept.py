"""Entries that are leaving a file, those that are kept without one, and where git stood at each file's last read."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from echokeep.base.git_history import Position
from echokeep.model.entries import Place, Rank
from echokeep.model.kept import PREFIX, KeptFrom
from echokeep.store import placements
from echokeep.store.db import EACH, Db, each

_KEPT = f"f.path GLOB '{PREFIX}*'"
DROPPED = "dropped"  # the audit trail's action for an entry that a person has let go


class Seen(NamedTuple):
    checkout: Path
    position: Position


class Absent(NamedTuple):
    pk: int
    hash: str
    identity: int
    saved: bool
    last_path: str | None  # the file from which it was last deleted


class Kept(NamedTuple):
    pk: int
    hash: str
    identity: int
    kind: str
    origin: KeptFrom


def seen(db: Db, project_id: int, path: str) -> Seen | None:
    rows = db.rows(
        "SELECT checkout, commit_id, branch, stash, log_size, at FROM git_positions WHERE project_id = ? AND path = ?",
        (project_id, path),
    )
    return Seen(Path(rows[0][0]), Position(*rows[0][1:])) if rows else None


def note_seen(db: Db, project_id: int, paths: Iterable[str], now: Seen) -> None:
    db.many(
        "INSERT OR REPLACE INTO git_positions (project_id, path, checkout, commit_id, branch, stash, log_size, at)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        [(project_id, path, str(now.checkout), *now.position) for path in paths],
    )


def drop_seen(db: Db, project_id: int, path: str) -> None:
    db.execute("DELETE FROM git_positions WHERE project_id = ? AND path = ?", (project_id, path))


def settled_files(db: Db, project_id: int, kinds: Sequence[str]) -> dict[str, str]:
    """The stamp of each file that was last read whole and with no entry absent."""
    return dict(
        db.rows(
            f"SELECT path, stamp FROM files WHERE project_id = ? AND kind IN {EACH} AND memo IS NOT NULL",
            (project_id, each(kinds)),
        )
    )


def absent(db: Db, place: Place) -> list[Absent]:
    """The entries that the last read of a file did not find."""
    rows = db.rows(
        f"SELECT e.pk, e.hash, e.identity, {placements.SAVED}, e.last_path FROM places f"
        " CROSS JOIN placements p ON p.place = f.id CROSS JOIN entries e ON e.pk = p.entry"
        " CROSS JOIN texts t ON t.pk = e.pk WHERE f.path = ? AND f.project_id = ? AND p.absent",
        (place.path, place.project_id),
    )
    return list(map(Absent._make, rows))


def take_out(db: Db, place: Place, origins: dict[int, KeptFrom]) -> list[int]:
    """Take entries out of a file. Those that no other file holds are kept, and are returned."""
    source, rank = placements.place_id(db, place), max(place.rank, Rank.REMOTE)
    elsewhere = db.column(
        f"SELECT p.entry FROM placements p CROSS JOIN places f ON f.id = p.place WHERE p.entry IN {EACH}"
        " AND f.id != ? AND f.rank < ?",
        (each(origins), source, int(rank)),
    )
    kept = sorted(origins.keys() - elsewhere)
    homes = {
        origin: placements.place_id(db, place._replace(path=origin.place, rank=rank))
        for origin in {origins[pk] for pk in kept}
    }
    db.many(
        "INSERT OR REPLACE INTO placements (entry, place, line, digest, absent)"
        " SELECT entry, ?, line, digest, 0 FROM placements WHERE entry = ? AND place = ?",
        [(homes[origins[pk]], pk, source) for pk in kept],
    )
    db.execute(f"DELETE FROM placements WHERE place = ? AND entry IN {EACH}", (source, each(origins)))
    db.execute(f"UPDATE entries SET last_path = NULL WHERE pk IN {EACH}", (each(origins),))
    return kept


def in_project(db: Db, project_id: int) -> list[Kept]:
    """In the order of their files."""
    rows = db.rows(
        "SELECT e.pk, e.hash, e.identity, f.kind, f.path FROM places f CROSS JOIN placements p ON p.place = f.id"
        f" CROSS JOIN entries e ON e.pk = p.entry WHERE {_KEPT} AND f.project_id = ? ORDER BY f.id, p.line",
        (project_id,),
    )
    return [Kept._make((*row[:4], origin)) for row in rows if (origin := KeptFrom.of(row[4]))]


def has_namesake(db: Db, project_id: int, identity: int) -> bool:
    """Whether a kept entry has this title, date and source."""
    return bool(
        db.value(
            "SELECT 1 FROM entries e CROSS JOIN placements p ON p.entry = e.pk CROSS JOIN places f ON f.id = p.place"
            f" WHERE e.identity = ? AND f.project_id = ? AND {_KEPT}",
            (identity, project_id),
        )
    )


def counts(db: Db) -> list[tuple[int, str, int]]:
    """Each project's kept places, with the number of active entries in each."""
    return db.rows(
        "SELECT f.project_id, f.path, count(*) FROM places f CROSS JOIN placements p ON p.place = f.id"
        f" CROSS JOIN entries e ON e.pk = p.entry WHERE {_KEPT} AND e.state = 'active' GROUP BY f.id"
    )


_NOT_DROPPED = (
    f"NOT EXISTS (SELECT 1 FROM audit d WHERE d.subject = e.id AND d.action = '{DROPPED}' AND NOT EXISTS ("
    " SELECT 1 FROM audit later WHERE later.subject = e.id AND later.id > d.id AND later.action = 'state'))"
)


def missing(db: Db, project_id: int, kinds: Sequence[str]) -> list[int]:
    """Without those that a person dropped, and those whose text was made private."""
    return db.column(
        "SELECT e.pk FROM entries e CROSS JOIN texts t ON t.pk = e.pk WHERE e.project_id = ? AND e.state = 'missing'"
        f" AND e.kind IN {EACH} AND t.title || t.content != '' AND {_NOT_DROPPED} ORDER BY e.last_path, e.pk",
        (project_id, each(kinds)),
    )


def went_missing(db: Db, project_id: int, kinds: Sequence[str], *, since: str) -> list[str]:
    """When each entry left that has been missing only since then, earliest first."""
    return db.column(
        "SELECT at FROM (SELECT (SELECT max(at) FROM audit WHERE subject = e.id AND action = 'state') AS at"
        f" FROM entries e WHERE e.project_id = ? AND e.state = 'missing' AND e.kind IN {EACH} AND {_NOT_DROPPED})"
        " WHERE at >= ? ORDER BY at",
        (project_id, each(kinds), since),
    )


def set_last_paths(db: Db, paths: dict[int, str]) -> None:
    db.many("UPDATE entries SET last_path = ? WHERE pk = ?", [(path, pk) for pk, path in paths.items()])


def written_supersedes(db: Db, pk: int) -> str | None:
    written: str | None = db.value("SELECT supersedes FROM entries WHERE pk = ?", (pk,))
    return written
