"""The candidates for a session's opening."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from echokeep.model.entries import IMPORTANCE
from echokeep.store import lessons
from echokeep.store.db import EACH, Db, each
from echokeep.store.views import Filter

# FTS5 queries. The first finds what forbids or requires, the second what advises.
_BINDING = (
    '{title content} : (never OR always OR must OR "do not" OR "don t" OR avoid OR forbidden OR mandatory)'
    ' OR extra : ("when command" OR "when path" OR "when text")'
)
_ADVISING = (
    '{title content} : (should OR prefer OR only OR "instead of" OR "rather than" OR "make sure" OR ensure OR decided'
    " OR ^use OR ^run OR ^keep OR ^write OR ^put OR ^call OR ^check OR ^ask OR ^before OR ^no OR ^every OR ^all OR ^we)"
)
_FOUND = "e.pk IN (SELECT rowid FROM keywords WHERE keywords MATCH ?)"
_IS_INSTRUCTION = "e.kind GLOB '*instructions'"
_TIER = " ".join(f"WHEN '{tier}' THEN {weight}" for tier, weight in IMPORTANCE.items())

ENDORSED, BINDING, ADVISING, ROUTINE = range(4)
_CLASS = f"""CASE
    WHEN e.verified_at IS NOT NULL OR e.pk IN {EACH} THEN {ENDORSED}
    WHEN e.tier = 'traced' THEN {ROUTINE}
    WHEN e.tier = 'etched' OR {_FOUND} OR e.pk IN (SELECT entry FROM entry_triggers WHERE NOT quiet) THEN {BINDING}
    WHEN {_IS_INSTRUCTION} THEN iif({_FOUND}, {ADVISING}, {ROUTINE})
    WHEN e.category IN ('rule', 'feedback', 'preference', 'convention', 'anti-pattern') THEN {BINDING}
    WHEN e.tier = 'notes' OR e.category IN ('decision', 'pattern') OR {_FOUND} THEN {ADVISING}
    ELSE {ROUTINE} END"""


class Candidate(NamedTuple):
    pk: int
    hash: str
    standing: int  # from ENDORSED to ROUTINE


class Among(NamedTuple):
    """These entries, those with a trigger, and those that were added, changed or audited after these keys."""

    pks: list[int]
    entry: int
    change: int
    audit: int


_AMONG = """(SELECT value AS pk FROM json_each(?) UNION SELECT pk FROM entries WHERE pk > ?
    UNION SELECT entry FROM entry_changes WHERE id > ?
    UNION SELECT pk FROM audit a CROSS JOIN entries ON entries.id = a.subject WHERE a.id > ?
    UNION SELECT entry FROM entry_triggers) CROSS JOIN entries e USING (pk)"""


def last_changes(db: Db) -> tuple[int, int, int]:
    return *lessons.position(db), db.value("SELECT coalesce(max(id), 0) FROM audit")


def candidates(
    db: Db,
    which: Filter,
    limit: int,
    among: Among | None,
    *,
    instructions: bool,
    endorsed: Collection[int],
    without: Collection[str],
    min_confidence: float,
) -> list[Candidate]:
    """The best of the instruction files' rules, or of all other entries. `without` holds hashes.

    A rule that is for some files only is left for when one of them is touched.
    """
    where, parameters = which.sql()
    unscoped = "(SELECT instr(char(10) || tags, char(10) || 'scope:') = 0 FROM texts t WHERE t.pk = e.pk)"
    pool = f"{_IS_INSTRUCTION} AND {unscoped}" if instructions else f"NOT {_IS_INSTRUCTION}"
    order = "e.pk" if instructions else f"CASE e.tier {_TIER} END DESC, e.decay_score DESC, e.date DESC, e.pk DESC"
    source, narrowed = (_AMONG, (each([*among.pks, *endorsed]), *among[1:])) if among else ("entries e", ())
    classed = (each(endorsed), _BINDING, _ADVISING, _ADVISING)
    rows = db.rows(
        f"SELECT e.pk, e.hash, {_CLASS} AS standing FROM {source} WHERE {where} AND {pool} AND e.layer != 'archival'"
        f" AND (e.confidence >= ? OR e.verified_at IS NOT NULL) AND e.hash NOT IN {EACH}"
        f" ORDER BY standing, e.project_id DESC, e.stale IS NOT NULL, {order} LIMIT ?",
        (*classed, *narrowed, *parameters, min_confidence, each(without), limit),
    )
    return list(map(Candidate._make, rows))


def files_of_kind(db: Db, project_id: int, kind: str) -> list[str]:
    return db.column("SELECT path FROM places WHERE project_id = ? AND kind = ?", (project_id, kind))


def hashes_in(db: Db, project_ids: Sequence[int], paths: Collection[str]) -> set[str]:
    """Of the entries that stand in these files."""
    query = (
        "SELECT e.hash FROM places f CROSS JOIN placements p ON p.place = f.id CROSS JOIN entries e ON e.pk = p.entry"
        f" WHERE f.path IN {EACH} AND f.project_id IN {EACH}"
    )
    return set(db.column(query, (each(paths), each(project_ids))))
