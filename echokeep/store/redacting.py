"""Finding and redacting what a store holds from before today's rules of redaction."""

import json
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from echokeep.model.entries import Draft
from echokeep.model.redaction import REDACTED, redact
from echokeep.store import meta, reasons
from echokeep.store.db import Db
from echokeep.store.queue import Hint
from echokeep.store.table_rules import Table, present

_KEY, _RULES = "redaction_rules", "2"
_PAGE = 500
# Entries are redacted as a whole, and these others name files, which must keep their names.
_LEFT_ALONE = ("entries", "texts", "places", "files", "projects", "worktrees", "observations", "meta")


class Stored(NamedTuple):
    pk: int
    project_id: int
    hash: str
    identity: int
    digest: int
    draft: Draft


def is_due(db: Db) -> bool:
    return meta.get(db, _KEY) != _RULES


def mark_done(db: Db) -> None:
    meta.put(db, _KEY, _RULES)


def stored_entries(db: Db) -> Iterator[Stored]:
    query = (
        "SELECT pk, project_id, hash, identity, digest, title, content, role, tier, date, source, origin, category,"
        " domain, tags, confidence, evidence, supersedes, author FROM entries JOIN texts USING (pk)"
        f" WHERE pk > ? AND digest != 0 ORDER BY pk LIMIT {_PAGE}"
    )
    after = 0
    while page := db.rows(query, (after,)):
        after = page[-1][0]
        for row in page:
            draft = Draft(*row[5:])
            draft.tags = tuple(filter(None, row[14].split("\n")))
            yield Stored._make((*row[:5], draft))


def invalidate_files(db: Db) -> list[Hint]:
    """Have every file read in full again. Returns the hints to enqueue."""
    return list(map(Hint._make, db.rows("UPDATE files SET stamp = '', memo = NULL RETURNING kind, path, project_id")))


def redact_rows(db: Db, tables: Iterable[Table]) -> int:
    """Redact every text outside the entries: reasons, plans, kept versions and the like. Returns how many changed."""
    changed = 0
    with reasons.notes_unlocked(db):
        for table in (table.name for table in present(db, tables) if table.name not in _LEFT_ALONE):
            for column in db.column("SELECT name FROM pragma_table_info(?) WHERE type = 'VARCHAR'", (table,)):
                values = db.execute(f'SELECT DISTINCT "{column}" FROM "{table}" WHERE typeof("{column}") = \'text\'')
                changes = [(new, old) for (old,) in values if (new := _redacted(old)) != old]
                db.many(f'UPDATE OR REPLACE "{table}" SET "{column}" = ? WHERE "{column}" = ?', changes)
                changed += len(changes)
    return changed


def _redacted(value: str) -> str:
    """JSON stays JSON."""
    if value.startswith(("{", "[")) and not value.startswith(REDACTED):
        try:
            parsed = json.loads(value)
        except ValueError:
            return redact(value)
        return value if (safe := _within(parsed)) == parsed else json.dumps(safe)
    return redact(value)


def _within(value: object) -> object:
    if isinstance(value, dict):
        return {key: _within(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_within, value))
    return redact(value) if isinstance(value, str) else value
