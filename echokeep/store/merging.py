"""Moving every row of one project to another."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from echokeep.model.entries import Place, Rank
from echokeep.model.kept import KeptFrom
from echokeep.store import links, placements
from echokeep.store.db import EACH, Db, each
from echokeep.store.table_rules import Merge, Table

# Starts the name of a place that stands for a file of a project that was merged away.
CARRIED = "merged:"


class Member(NamedTuple):
    """An entry, as far as finding its twin in another project needs it."""

    pk: int
    id: str
    hash: str
    identity: int
    role: str
    kind: str
    placed: bool


class Twins(NamedTuple):
    source: Member
    target: Member


def members(db: Db, project_id: int) -> list[Member]:
    rows = db.rows(
        "SELECT pk, id, hash, identity, role, kind, EXISTS (SELECT 1 FROM placements WHERE entry = pk)"
        " FROM entries WHERE project_id = ? ORDER BY pk",
        (project_id,),
    )
    return list(map(Member._make, rows))


def _moved_by(db: Db, tables: Iterable[Table], column: str) -> list[str]:
    """The tables whose rows follow this column to the target."""
    query = "SELECT 1 FROM pragma_table_info(?) WHERE name = ?"
    return [table.name for table in tables if table.merge is Merge.MOVE and db.value(query, (table.name, column))]


def leave_behind(db: Db, tables: Iterable[Table], source: int) -> None:
    """Call first, so that a team is not told of the source's twins being deleted."""
    for table in tables:
        if table.merge is Merge.DROP:
            db.execute(f'DELETE FROM "{table.name}" WHERE project_id = ?', (source,))


def carry_places(db: Db, source: int, target: int, twins: list[Twins]) -> None:
    """Give the target a place for each entry that it does not hold itself. Call before `fold`.

    A named origin keeps its name, so that whatever feeds it goes on doing so. A file is no longer read.
    """
    heir = {pair.source.pk: pair.target for pair in twins}
    for place, path, kind, rank in db.rows("SELECT id, path, kind, rank FROM places WHERE project_id = ?", (source,)):
        is_file = path.startswith("/")
        rows = [
            (heir[pk].pk if pk in heir else pk, line, digest)
            for pk, line, digest in db.rows("SELECT entry, line, digest FROM placements WHERE place = ?", (place,))
            if not ((is_file or KeptFrom.of(path)) and pk in heir and heir[pk].placed)
        ]
        name, rank = (CARRIED + path, max(rank, Rank.REMOTE)) if is_file else (path, rank)
        new = placements.place_id(db, Place(target, name, kind, Rank(rank)))
        db.many(
            "INSERT OR IGNORE INTO placements (place, entry, line, digest, absent) VALUES (?, ?, ?, ?, 0)",
            [(new, *row) for row in rows],
        )
        db.execute("DELETE FROM placements WHERE place = ?", (place,))
        placements.drop_if_empty(db, place)
        placements.drop_if_empty(db, new)


def release(db: Db, pks: list[int]) -> None:
    """These entries have turned up in a place. Those that are now in a file follow it, and not a copy."""
    if not pks:
        return
    in_files = db.column(
        f"SELECT p.entry FROM placements p CROSS JOIN places f ON f.id = p.place WHERE p.entry IN {EACH}"
        " AND f.path LIKE '/%'",
        (each(pks),),
    )
    placements.unkeep(db, in_files)
    emptied = db.column(
        f"DELETE FROM placements AS p WHERE entry IN {EACH}"
        f" AND (SELECT path FROM places WHERE id = p.place) LIKE '{CARRIED}%' AND EXISTS ("
        " SELECT 1 FROM placements o JOIN places f ON f.id = o.place"
        f" WHERE o.entry = p.entry AND f.path LIKE '/%' AND f.rank != {Rank.WORKTREE:d}) RETURNING place",
        (each(pks),),
    )
    for place in set(emptied):
        placements.drop_if_empty(db, place)


def _later(column: str) -> str:
    return f"{column} = nullif(max(coalesce(e.{column}, ''), coalesce(s.{column}, '')), '')"


def fold(db: Db, tables: Iterable[Table], twins: list[Twins]) -> None:
    """Add to each target twin what happened to its source twin, which the caller then deletes."""
    pairs = [(pair.source.pk, pair.target.pk) for pair in twins]
    db.many(
        "UPDATE entries AS e SET access_count = e.access_count + s.access_count,"
        " injected_count = e.injected_count + s.injected_count, longest_idle = max(e.longest_idle, s.longest_idle),"
        f" {_later('last_access')}, {_later('last_search')}, author = coalesce(e.author, s.author),"
        # An entry with no date of its own has the day on which it was first seen.
        " date = iif(e.identity = s.identity, min(e.date, s.date), e.date),"
        " origin = iif(s.pk < e.pk, s.origin, e.origin)"
        " FROM entries s WHERE s.pk = ?1 AND e.pk = ?2",
        pairs,
    )
    for table in set(_moved_by(db, tables, "entry")) - {"vectors"}:
        db.many(f'UPDATE OR IGNORE "{table}" SET entry = ?2 WHERE entry = ?1', pairs)
    heir = dict(pairs)
    for source, target, kind, made_by, at in db.rows(
        f"DELETE FROM links WHERE source IN {EACH} OR target IN {EACH} RETURNING source, target, kind, made_by, at",
        (each(heir), each(heir)),
    ):
        source, target = heir.get(source, source), heir.get(target, target)
        if made_by == links.AUTOMATIC:
            links.relate(db, [(source, target)], at=at)
        elif not (kind == "supersedes" and links.would_loop(db, source, target)):
            links.add(db, source, target, kind, made_by=made_by, at=at)


def set_ids(db: Db, ids: Iterable[tuple[str, int]]) -> None:
    db.many("UPDATE entries SET id = ? WHERE pk = ?", ids)


def carry_rows(db: Db, tables: Iterable[Table], source: int, target: int, *, old_root: Path, new_root: Path) -> None:
    """Relabel what is left of the source, in whichever table, and drop the source itself."""
    both = (source, target)
    db.execute(
        "UPDATE entries SET last_path = ?3 || substr(last_path, length(?2) + 1)"
        " WHERE project_id = ?1 AND substr(last_path, 1, length(?2)) = ?2",
        (source, f"{old_root}/", f"{new_root}/"),
    )
    # Of two verdicts on one text, the later stands.
    db.execute(
        "UPDATE OR REPLACE verdicts AS v SET project_id = ?2 WHERE project_id = ?1 AND NOT EXISTS ("
        " SELECT 1 FROM verdicts w WHERE w.project_id = ?2 AND w.hash = v.hash AND w.at >= v.at)",
        both,
    )
    relabelled = _moved_by(db, tables, "project_id")
    for table in relabelled:
        # Where both have a row under one key, the target's stands.
        db.execute(f'UPDATE OR IGNORE "{table}" SET project_id = ?2 WHERE project_id = ?1', both)
    for table in (*relabelled, "verdicts"):
        db.execute(f'DELETE FROM "{table}" WHERE project_id = ?', (source,))
    db.execute("UPDATE projects SET hooks = hooks AND (SELECT hooks FROM projects WHERE id = ?1) WHERE id = ?2", both)
    db.execute("DELETE FROM projects WHERE id = ?", (source,))
