"""The entries that may reach an agent unasked, and which of them changed."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from echokeep.store.db import EACH, Db, each

_LESSON = "e.state = 'active' AND e.injectable"


class Position(NamedTuple):
    """How far a reader has followed. New entries have higher keys, so only changes to older ones are listed."""

    entry: int
    change: int


class Row(NamedTuple):
    pk: int
    hash: str
    title: str
    content: str
    summary: str  # its line in the index of Claude's memory
    tags: str
    kind: str
    category: str
    tier: str
    is_live: bool  # neither archival nor in doubt
    embedded: bool


def position(db: Db) -> Position:
    last = dict(db.rows("SELECT name, seq FROM sqlite_sequence WHERE name IN ('entries', 'entry_changes')"))
    return Position(last.get("entries", 0), last.get("entry_changes", 0))


def live(db: Db, project_id: int) -> list[int]:
    """Those that are not archival: rules and what lasts first, then the newest."""
    return db.column(
        f"SELECT pk FROM entries e WHERE project_id = ? AND {_LESSON} AND layer != 'archival'"
        " ORDER BY layer = 'semantic' DESC, pk DESC",
        (project_id,),
    )


def with_triggers(db: Db, project_id: int) -> list[int]:
    """All whose text may state a trigger."""
    return db.column(
        f"SELECT pk FROM entries e JOIN texts t USING (pk) WHERE project_id = ? AND {_LESSON}"
        " AND (instr(t.tags, 'when:') OR t.content LIKE '%**when%')",
        (project_id,),
    )


def added(db: Db, project_id: int, since: Position) -> list[int]:
    return db.column(
        f"SELECT pk FROM entries e WHERE pk > ? AND +project_id = ? AND {_LESSON}", (since.entry, project_id)
    )


def changed(db: Db, project_id: int, since: Position) -> list[int]:
    """In any state."""
    query = "SELECT entry FROM entry_changes c CROSS JOIN entries e ON e.pk = c.entry"
    return db.column(
        f"{query} WHERE c.id > ? AND entry <= ? AND project_id = ?", (since.change, since.entry, project_id)
    )


def load(db: Db, pks: Iterable[int], project_ids: Sequence[int], *, min_confidence: float) -> list[Row]:
    """Those of `pks` that are lessons of these projects now."""
    query = (
        "SELECT pk, hash, title, content, iif(kind = 'claude', evidence, ''), tags, kind, category, tier,"
        " layer != 'archival' AND (confidence >= ? OR verified_at IS NOT NULL), embedded"
        f" FROM entries e JOIN texts USING (pk) WHERE pk IN {EACH} AND +project_id IN {EACH} AND +{_LESSON}"
    )
    return list(map(Row._make, db.rows(query, (min_confidence, each(pks), each(project_ids)))))
