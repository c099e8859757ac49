"""Links between entries."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from echokeep.api.entries import Link, LinkKind
from echokeep.model.terms import indexed
from echokeep.store.db import EACH, Db, each

# `made_by` of the links that follow from what entries say, and go when they stop saying it.
WRITTEN = "written"
AUTOMATIC = "automatic"


def add(db: Db, source: int, target: int, kind: LinkKind, *, made_by: str, at: str) -> bool:
    """False if the link is there already."""
    query = "INSERT OR IGNORE INTO links (source, target, kind, made_by, at) VALUES (?, ?, ?, ?, ?)"
    return bool(db.execute(query, (source, target, kind, made_by, at)).rowcount)


def relate(db: Db, pairs: Iterable[tuple[int, int]], *, at: str) -> None:
    """Link entries that were found to be close. The link has no direction, so the newer one is its source."""
    db.many(
        "INSERT OR IGNORE INTO links (source, target, kind, made_by, at)"
        f" SELECT max(?1, ?2), min(?1, ?2), 'related', '{AUTOMATIC}', ?3"
        " WHERE (SELECT count(*) FROM entries WHERE pk IN (?1, ?2)) = 2",
        [(*pair, at) for pair in pairs],
    )


def group_members(db: Db, made_by: str, project_ids: Sequence[int]) -> list[int]:
    return db.column(
        "SELECT DISTINCT e.pk FROM links l JOIN entries e ON e.pk IN (l.source, l.target)"
        f" WHERE l.made_by = ? AND e.project_id IN {EACH} ORDER BY e.pk",
        (made_by, each(project_ids)),
    )


def linked(db: Db, pk: int) -> list[int]:
    return db.column(
        "SELECT target FROM links WHERE source = ?1 UNION SELECT source FROM links WHERE target = ?1", (pk,)
    )


def remove(db: Db, source: int, target: int, kind: LinkKind) -> bool:
    query = "DELETE FROM links WHERE source = ? AND target = ? AND kind = ?"
    return bool(db.execute(query, (source, target, kind)).rowcount)


def of(db: Db, pk: int, project_ids: Sequence[int]) -> list[Link]:
    rows = db.rows(
        "SELECT l.kind, iif(l.source = ?1, 'out', 'in'), e.id, t.title, e.state, l.made_by FROM links l"
        " JOIN entries e ON e.pk = iif(l.source = ?1, l.target, l.source) JOIN texts t ON t.pk = e.pk"
        " WHERE (l.source = ?1 OR l.target = ?1) AND e.project_id IN (SELECT value FROM json_each(?2))"
        " AND (l.kind != 'related' OR e.state = 'active') ORDER BY l.kind, e.pk",
        (pk, each(project_ids)),
    )
    return [Link(*row) for row in rows]


def would_loop(db: Db, source: int, target: int) -> bool:
    """Whether `target` already supersedes `source`, directly or through others."""
    return bool(
        db.value(
            "WITH RECURSIVE older(pk) AS (SELECT ? UNION"
            " SELECT target FROM links JOIN older ON source = pk WHERE kind = 'supersedes')"
            " SELECT 1 FROM older WHERE pk = ?",
            (target, source),
        )
    )


def _named(db: Db, project_id: int, pk: int, name: str) -> int | None:
    """The entry that a `supersedes` line names: by id, else the latest other one with that title."""
    found: int | None = db.value(
        "SELECT pk FROM entries WHERE id = ? AND project_id = ?", (name.lower(), project_id)
    ) or db.value(
        "SELECT e.pk FROM keywords JOIN entries e ON e.pk = keywords.rowid JOIN texts t ON t.pk = e.pk"
        " WHERE keywords MATCH ? AND +e.project_id = ? AND e.pk != ? AND t.title = ? COLLATE NOCASE"
        " AND (t.title != (SELECT title FROM texts WHERE pk = ?3) OR e.pk < ?3)"
        " ORDER BY e.state = 'missing', e.date DESC, e.pk DESC LIMIT 1",
        ('title: "' + indexed(name.lower()).replace('"', '""') + '"', project_id, pk, name),
    )
    return found


def rewrite_written(db: Db, project_id: int, changed: list[int], *, at: str) -> set[int]:
    """Bring the links that entries declare into line with their text. Returns the targets affected."""
    touched = set(
        db.column(
            f"DELETE FROM links WHERE made_by = '{WRITTEN}' AND source IN {EACH} RETURNING target",
            (each(changed),),
        )
    )
    wanted = []
    topics = db.column(f"SELECT DISTINCT topic FROM entries WHERE topic IS NOT NULL AND pk IN {EACH}", (each(changed),))
    for topic in topics:
        lineage = db.column(
            "SELECT pk FROM entries WHERE project_id = ? AND topic = ? ORDER BY pk", (project_id, topic)
        )
        wanted += [(newer, older) for older, newer in pairwise(lineage)]
    # Unresolved lines are tried again too: the entry that one names may have just arrived.
    for pk, name in db.rows(
        "SELECT pk, supersedes FROM entries e INDEXED BY entries_superseding"
        " WHERE project_id = ? AND supersedes IS NOT NULL AND NOT EXISTS ("
        f" SELECT 1 FROM links WHERE source = e.pk AND made_by = '{WRITTEN}')",
        (project_id,),
    ):
        if target := _named(db, project_id, pk, name):
            wanted.append((pk, target))
    for source, target in wanted:
        if add(db, source, target, "supersedes", made_by=WRITTEN, at=at):
            if would_loop(db, source, target):
                remove(db, source, target, "supersedes")
            else:
                touched.add(target)
    return touched


# A verdict on either side settles a contradiction, unless it is older than the dispute.
_OPEN_CONTRADICTIONS = """
    links l CROSS JOIN entries a ON a.pk = l.source CROSS JOIN entries b ON b.pk = l.target
    WHERE l.kind = 'contradicts' AND a.state = 'active' AND b.state = 'active'
    AND coalesce(a.verified_at, '') < l.at AND coalesce(b.verified_at, '') < l.at"""


def open_contradictions(db: Db, project_ids: Sequence[int]) -> list[tuple[int, int]]:
    query = f"SELECT a.pk, b.pk FROM {_OPEN_CONTRADICTIONS} AND a.project_id IN {EACH} ORDER BY l.at, a.pk"
    return db.rows(query, (each(project_ids),))


def open_contradiction_counts(db: Db) -> dict[int, int]:
    return dict(db.rows(f"SELECT a.project_id, count(*) FROM {_OPEN_CONTRADICTIONS} GROUP BY 1"))


def rivals(db: Db, pks: Sequence[int]) -> list[tuple[int, str, str]]:
    """For each open contradiction of these entries: its key, and the other side's id and title."""
    return [
        row
        for mine, other, end in (("a", "b", "source"), ("b", "a", "target"))
        for row in db.rows(
            f"SELECT {mine}.pk, {other}.id, (SELECT title FROM texts WHERE pk = {other}.pk)"
            f" FROM {_OPEN_CONTRADICTIONS} AND l.{end} IN {EACH}",
            (each(pks),),
        )
    ]
