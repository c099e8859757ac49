"""The SQL of export and import, for entries and what hangs on them."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from echokeep.store.db import EACH, Db, each
from echokeep.store.links import AUTOMATIC
from echokeep.store.verdicts import titled_sql

Row = dict[str, Any]


def _rows(db: Db, query: str, project_ids: Iterable[int]) -> Iterator[Row]:
    return map(dict, db.execute(query, (each(project_ids),)))


def projects(db: Db) -> list[Row]:
    return list(map(dict, db.execute("SELECT id, path, hooks, removed FROM projects ORDER BY id")))


def entries(db: Db, project_ids: Iterable[int]) -> Iterator[Row]:
    return _rows(
        db,
        "SELECT project_id, id, title, content, evidence, source, tags, tier, layer, role, date, origin, category,"
        " domain, confidence, author, supersedes, kind, hash, identity, access_count, injected_count, longest_idle,"
        " last_access, last_search, (SELECT json_group_array(json_object('path', f.path, 'rank', f.rank,"
        " 'line', p.line)) FROM placements p JOIN places f ON f.id = p.place WHERE p.entry = e.pk) AS places"
        f" FROM entries e NOT INDEXED JOIN texts t ON t.pk = e.pk WHERE project_id IN {EACH} ORDER BY e.pk",
        project_ids,
    )


def verdicts(db: Db, project_ids: Iterable[int]) -> Iterator[Row]:
    columns = f"project_id, coalesce({titled_sql('v')}, hash) AS hash, kind, identity, person, at, reason"
    return _rows(
        db, f"SELECT {columns} FROM verdicts v WHERE project_id IN {EACH} ORDER BY project_id, v.hash", project_ids
    )


def links(db: Db, project_ids: Iterable[int]) -> Iterator[Row]:
    """All but those that embedding makes again."""
    return _rows(
        db,
        "SELECT a.id AS source, b.id AS target, l.kind, made_by, at FROM links l"
        " CROSS JOIN entries a ON a.pk = l.source CROSS JOIN entries b ON b.pk = l.target"
        f" WHERE made_by != '{AUTOMATIC}' AND a.project_id IN (SELECT value FROM json_each(?1))"
        " AND b.project_id IN (SELECT value FROM json_each(?1))",
        project_ids,
    )


def events(db: Db, project_ids: Iterable[int]) -> Iterator[Row]:
    # `project:N` names a row of this store, and would name another project in the next.
    return _rows(
        db,
        "SELECT project_id, at, subject, action, old, new, actor, note FROM audit"
        f" WHERE project_id IN {EACH} AND subject NOT GLOB 'project:*' ORDER BY id",
        project_ids,
    )


class Local(NamedTuple):
    pk: int
    id: str
    project_id: int
    hash: str
    identity: int
    role: str


def with_ids(db: Db, ids: Iterable[str]) -> dict[str, Local]:
    rows = db.rows(f"SELECT {', '.join(Local._fields)} FROM entries WHERE id IN {EACH}", (each(ids),))
    return {row[1]: Local(*row) for row in rows}


def with_identities(db: Db, identities: Iterable[int]) -> list[Local]:
    query = f"SELECT {', '.join(Local._fields)} FROM entries WHERE identity IN {EACH} ORDER BY pk"
    return list(map(Local._make, db.rows(query, (each(set(identities)),))))


def forgotten_ids(db: Db, ids: Iterable[str]) -> set[str]:
    return set(db.column(f"SELECT subject FROM audit WHERE subject IN {EACH} AND action = 'forgotten'", (each(ids),)))


def start_unplaced(db: Db, rows: Iterable[tuple[str, str, str | None, int]]) -> None:
    """Give new entries their date, layer and last file. They are missing until something places them."""
    db.many("UPDATE entries SET date = ?, layer = ?, last_path = ?, state = 'missing' WHERE pk = ?", rows)


def place(db: Db, rows: Iterable[tuple[int, int, int]]) -> None:
    """Each row is a place, a line and an entry."""
    db.many(
        "INSERT OR IGNORE INTO placements (place, line, entry, digest, absent)"
        " SELECT ?, ?, pk, digest, 0 FROM entries WHERE pk = ?",
        rows,
    )


def raise_counters(db: Db, rows: list[Row]) -> None:
    """The higher figure stands, so importing twice counts nothing twice."""
    db.many(
        "UPDATE entries SET access_count = max(access_count, :access_count),"
        " injected_count = max(injected_count, :injected_count), longest_idle = max(longest_idle, :longest_idle),"
        " last_access = nullif(max(coalesce(last_access, ''), coalesce(:last_access, '')), ''),"
        " last_search = nullif(max(coalesce(last_search, ''), coalesce(:last_search, '')), ''),"
        # An entry with no date of its own has the day on which it was first seen.
        " date = iif(identity = :identity, min(date, :date), date) WHERE pk = :pk",
        rows,
    )
    # A file says neither who wrote an entry nor whether a person did. Only a real change is shared with a team.
    db.many(
        "UPDATE entries SET origin = :origin, author = :author"
        " WHERE pk = :pk AND author IS NULL AND (origin != :origin OR :author IS NOT NULL)",
        rows,
    )


def add_events(db: Db, rows: Iterable[Row]) -> None:
    db.many(
        "INSERT INTO audit (project_id, at, subject, action, old, new, actor, note)"
        " SELECT :project_id, :at, :subject, :action, :old, :new, :actor, :note WHERE NOT EXISTS ("
        " SELECT 1 FROM audit INDEXED BY ix_audit_subject WHERE subject = :subject AND project_id = :project_id"
        " AND at = :at AND action = :action AND old IS :old AND new IS :new)",
        rows,
    )
