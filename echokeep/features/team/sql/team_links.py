"""Links as sharing sees them: between keys on the server."""

from collections.abc import Iterable
from itertools import pairwise

from echokeep.api.entries import LinkKind
from echokeep.store import links
from echokeep.store.db import EACH, Db, each

_ENDS = "project_id = ?1 AND kind = ?2 AND source = ?3 AND target = ?4"
_ENTRY = "(SELECT entry FROM team_keys WHERE project_id = ?1 AND key = ?{})"


def made(db: Db, source: int, target: int, kind: str) -> tuple[str, str] | None:
    """By whom and when, if the link is there and was not found automatically."""
    query = "SELECT made_by, at FROM links WHERE source = ? AND target = ? AND kind = ? AND made_by != ?"
    return next(iter(db.rows(query, (source, target, kind, links.AUTOMATIC))), None)


def expect(db: Db, project_id: int, kind: LinkKind, source: str, target: str, *, made_by: str, at: str) -> None:
    """Keep a pulled link until `attach` finds both of its entries."""
    db.execute(
        "INSERT OR REPLACE INTO team_links (project_id, kind, source, target, made_by, at) VALUES (?, ?, ?, ?, ?, ?)",
        (project_id, kind, source, target, made_by, at),
    )


def remove(db: Db, project_id: int, kind: LinkKind, source: str, target: str) -> list[int]:
    """Returns the entry that the link led to, if it was there."""
    ends = (project_id, kind, source, target)
    db.execute(f"DELETE FROM team_links WHERE {_ENDS}", ends)
    where = f"kind = ?2 AND source = {_ENTRY.format(3)} AND target = {_ENTRY.format(4)}"
    return db.column(f"DELETE FROM links WHERE {where} AND made_by != '{links.AUTOMATIC}' RETURNING target", ends)


def attach(db: Db, project_id: int) -> list[int]:
    """Make the expected links whose entries are here. Returns their targets."""
    rows = db.rows(
        "SELECT l.kind, l.source, l.target, a.entry, b.entry, l.made_by, l.at FROM team_links l"
        " CROSS JOIN team_keys a ON a.project_id = l.project_id AND a.key = l.source"
        " CROSS JOIN team_keys b ON b.project_id = l.project_id AND b.key = l.target WHERE l.project_id = ?",
        (project_id,),
    )
    db.many(f"DELETE FROM team_links WHERE {_ENDS}", [(project_id, *row[:3]) for row in rows])
    db.many(
        "INSERT OR REPLACE INTO links (kind, source, target, made_by, at) VALUES (?, ?, ?, ?, ?)",
        [(row[0], *row[3:]) for row in rows if row[3] != row[4]],
    )
    return [row[4] for row in rows]


def move(db: Db, old: int, new: int) -> None:
    for end, other in (("source", "target"), ("target", "source")):
        db.execute(f"UPDATE OR IGNORE links SET {end} = ?2 WHERE {end} = ?1 AND {other} != ?2", (old, new))


def superseded_by(db: Db, pks: Iterable[int]) -> list[int]:
    return db.column(f"SELECT target FROM links WHERE kind = 'supersedes' AND source IN {EACH}", (each(pks),))


def order_topics(db: Db, project_id: int, pks: Iterable[int], *, at: str) -> set[int]:
    """Chain these entries' topics in the server's order rather than in that of their arrival here.

    Returns the entries affected.
    """
    touched: set[int] = set()
    for topic in db.column(f"SELECT DISTINCT topic FROM entries WHERE pk IN {EACH} AND topic NOT NULL", (each(pks),)):
        lineage = db.column(
            "SELECT e.pk FROM entries e LEFT JOIN team_keys k ON k.entry = e.pk"
            " WHERE e.project_id = ? AND e.topic = ? ORDER BY k.born NULLS LAST, e.pk",
            (project_id, topic),
        )
        db.execute(
            f"DELETE FROM links WHERE made_by = '{links.WRITTEN}' AND source IN {EACH} AND +target IN {EACH}",
            (each(lineage), each(lineage)),
        )
        for older, newer in pairwise(lineage):
            if not links.would_loop(db, newer, older):
                links.add(db, newer, older, "supersedes", made_by=links.WRITTEN, at=at)
        touched.update(lineage)
    return touched
