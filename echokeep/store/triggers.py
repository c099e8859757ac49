"""Entries' stated triggers, and the derived ones that were marked wrong."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from echokeep.model.triggers import Trigger, read_trigger, written_triggers
from echokeep.store import texts
from echokeep.store.db import EACH, Db, each


class Stored(NamedTuple):
    entry: int
    trigger: str
    quiet: bool
    made_by: str
    at: str


_STORED = 'SELECT t.entry, t."trigger", t.quiet, t.made_by, t.at FROM entry_triggers t'


def stored(db: Db, pks: Iterable[int]) -> list[Stored]:
    return list(map(Stored._make, db.rows(f"{_STORED} WHERE entry IN {EACH} ORDER BY t.rowid", (each(pks),))))


def stored_in(db: Db, project_ids: Sequence[int]) -> list[Stored]:
    """Those of these projects' active entries. They are few, so this can be asked at every moment."""
    query = f"{_STORED} CROSS JOIN entries e ON e.pk = t.entry WHERE e.project_id IN {EACH} AND e.state = 'active'"
    return list(map(Stored._make, db.rows(query, (each(project_ids),))))


def stated(db: Db, pks: Sequence[int]) -> dict[int, list[Trigger]]:
    """Each entry's stated triggers: those in its text, then those that were added to it."""
    found = {text.pk: written_triggers(text.tags.splitlines(), text.content) for text in texts.load(db, pks)}
    for row in stored(db, found):
        if not row.quiet and (trigger := read_trigger(row.trigger)) and trigger not in found[row.entry]:
            found[row.entry].append(trigger)
    return found


def add(db: Db, entry: int, trigger: Trigger | str, *, made_by: str, at: str, quiet: bool = False) -> bool:
    """State a trigger, or with `quiet` silence a derived one. False if that was so already."""
    insert = 'INSERT OR IGNORE INTO entry_triggers (entry, quiet, "trigger", made_by, at) VALUES (?, ?, ?, ?, ?)'
    return db.execute(insert, (entry, quiet, str(trigger), made_by, at)).rowcount > 0


def remove(db: Db, entry: int, trigger: Trigger | str, *, quiet: bool = False) -> bool:
    delete = 'DELETE FROM entry_triggers WHERE entry = ? AND quiet = ? AND "trigger" = ?'
    return db.execute(delete, (entry, quiet, str(trigger))).rowcount > 0
