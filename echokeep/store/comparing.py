"""The queries behind the `consolidate` job."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from echokeep.store.db import EACH, Db, each
from echokeep.store.projects import GLOBAL

# Reading past fewer keys than this is quicker than another query.
_GAP = 2000
_REGISTERED = "e.project_id NOT IN (SELECT id FROM projects WHERE removed)"
_WAITING = (
    "entries e INDEXED BY entries_to_compare WHERE compared <= embedded AND state = 'active' AND injectable"
    f" AND {_REGISTERED} AND (:projects = 'null' OR e.project_id IN (SELECT value FROM json_each(:projects)))"
    " AND (embedded OR NOT :embedded)"
)
# The rest are reports, maps and logs of tasks, which resemble each other without saying the same.
IS_LESSON = (
    "e.injectable AND e.tier != 'traced' AND e.kind NOT IN ('code', 'beetl', 'levelset')"
    " AND (e.tier != 'observations' OR e.role = 'saved')"
)


class Note(NamedTuple):
    """An entry, as far as comparing it needs."""

    pk: int
    id: str
    project_id: int
    hash: str
    digest: int
    kind: str
    state: str
    date: str
    verified: bool
    shareable: bool
    archival: bool
    embedded: bool
    is_lesson: bool
    title: str
    content: str
    source: str
    tags: str


def _choice(project_ids: Sequence[int] | None, only_embedded: bool) -> dict[str, object]:
    return {"projects": "null" if project_ids is None else each(project_ids), "embedded": only_embedded}


def waiting(db: Db, project_ids: Sequence[int] | None, *, only_embedded: bool, after: int, limit: int) -> list[int]:
    query = f"SELECT pk FROM {_WAITING} AND pk > :after ORDER BY pk LIMIT :limit"
    return db.column(query, _choice(project_ids, only_embedded) | {"after": after, "limit": limit})


def backlog(db: Db, project_ids: Sequence[int] | None) -> int:
    return int(db.value(f"SELECT count(*) FROM {_WAITING}", _choice(project_ids, False)))


def notes(db: Db, pks: Iterable[int]) -> dict[int, Note]:
    rows = db.rows(
        "SELECT e.pk, e.id, e.project_id, e.hash, e.digest, e.kind, e.state, e.date, e.verified_at IS NOT NULL,"
        f" e.shareable, e.layer = 'archival', e.embedded, {IS_LESSON}, t.title, t.content, t.source, t.tags"
        f" FROM entries e JOIN texts t ON t.pk = e.pk WHERE e.pk IN {EACH} ORDER BY e.pk",
        (each(pks),),
    )
    return {row[0]: Note._make(row) for row in rows}


def unchanged(db: Db, read: Iterable[Note]) -> set[int]:
    """Those that still have the text and state with which they were read."""
    known = {note.pk: (note.digest, note.state) for note in read}
    rows = db.rows(f"SELECT pk, digest, state FROM entries WHERE pk IN {EACH}", (each(known),))
    return {pk for pk, *now in rows if tuple(now) == known[pk]}


def mark(db: Db, done: Iterable[tuple[Note, str | None]]) -> None:
    """Each of these has been compared, and has this end date."""
    db.many("UPDATE entries SET compared = ?, ends = ? WHERE pk = ?", [(1 + n.embedded, end, n.pk) for n, end in done])


def ended(db: Db, project_ids: Sequence[int] | None, *, before: str) -> dict[int, str]:
    query = (
        "SELECT pk, ends, project_id FROM entries e INDEXED BY entries_ending WHERE ends < ? AND state = 'active'"
        f" AND coalesce(substr(verified_at, 1, 10), '') <= ends AND {_REGISTERED}"
    )
    return {pk: end for pk, end, project in db.rows(query, (before,)) if project_ids is None or project in project_ids}


def spans(db: Db, project_id: int) -> list[tuple[int, int]]:
    """The first and last key of each stretch of a project's entries, newest first. Others' bulk lies between them."""
    [(first, last, count)] = db.rows(
        "SELECT min(pk), max(pk), count(*) FROM entries WHERE project_id = ?", (project_id,)
    )
    if not count or last - first < count + max(count, _GAP):
        return [(first, last)] if count else []
    pks = db.column("SELECT pk FROM entries WHERE project_id = ? ORDER BY pk DESC", (project_id,))
    gaps = [(newer, older) for newer, older in pairwise(pks) if newer - older > _GAP]
    return list(zip([*(newer for newer, _ in gaps), first], [last, *(older for _, older in gaps)], strict=True))


def holding(db: Db, match: str, project_id: int | None, within: tuple[int, int], limit: int) -> list[int]:
    """The newest active or rejected lessons that match, of one project or (None) of all but the global scope."""
    return db.column(
        "SELECT e.pk FROM keywords CROSS JOIN entries e ON e.pk = keywords.rowid WHERE keywords MATCH ?1"
        f" AND keywords.rowid BETWEEN ?3 AND ?4 AND iif(?2 IS NULL, e.project_id != {GLOBAL}, e.project_id = ?2)"
        f" AND e.state IN ('active', 'rejected') AND {IS_LESSON} ORDER BY keywords.rowid DESC LIMIT ?5",
        (match, project_id, *within, limit),
    )


def has_rejected(db: Db, project_id: int) -> bool:
    return bool(db.value("SELECT 1 FROM entries WHERE project_id = ? AND state = 'rejected' LIMIT 1", (project_id,)))


def linked(db: Db, pk: int, kind: str, limit: int = -1) -> list[int]:
    return db.column(
        "SELECT target FROM links WHERE source = ?1 AND kind = ?2"
        " UNION ALL SELECT source FROM links WHERE target = ?1 AND kind = ?2 LIMIT ?3",
        (pk, kind, limit),
    )


def seen_at(db: Db, entry_id: str) -> str:
    """When its present text was first stored; empty if the audit trail does not say."""
    query = "SELECT max(at) FROM audit WHERE subject = ? AND action IN ('created', 'edited')"
    return db.value(query, (entry_id,)) or ""


def counters(db: Db, pks: Iterable[int]) -> tuple[int, int]:
    query = f"SELECT total(access_count), total(injected_count) FROM entries WHERE pk IN {EACH}"
    accessed, injected = db.rows(query, (each(pks),))[0]
    return int(accessed), int(injected)


def add_counters(db: Db, pk: int, accessed: int, injected: int) -> None:
    db.execute(
        "UPDATE entries SET access_count = max(access_count + ?, 0), injected_count = max(injected_count + ?, 0)"
        " WHERE pk = ?",
        (accessed, injected, pk),
    )
