"""Carrying what must not be undone from one store into an older copy of it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from echokeep.base.errors import EchokeepError
from echokeep.model.text_keys import TextKey, title_key
from echokeep.store import entries, health, projects, reasons, texts, verdicts
from echokeep.store.db import EACH, Db, each
from echokeep.store.table_rules import Table
from echokeep.store.texts import Text

_PAGE = 500
_TEXTS = "SELECT e.id, t.pk, title, content, evidence, source, tags FROM entries e JOIN texts t ON t.pk = e.pk"


def _readable(path: Path, query: str) -> Iterator[Any]:
    """The rows that come before any damage."""
    with suppress(EchokeepError), health.untouched(path) as db:
        yield from db.raw.execute(query)


def forgotten_in(path: Path) -> set[str]:
    # The table and its index lie on different pages, and either may have survived.
    queries = ("SELECT hash FROM tombstones NOT INDEXED", "SELECT hash FROM tombstones ORDER BY hash")
    return {row[0] for query in queries for row in _readable(path, query) if isinstance(row[0], str)}


def carry_projects(path: Path, db: Db) -> None:
    """Register what the store at `path` tends and `db` has not heard of."""
    known = set(db.column("SELECT path FROM projects"))
    for folder, device, hooks in _readable(path, "SELECT path, device, hooks FROM projects WHERE NOT removed"):
        if folder not in known and isinstance(folder, str) and isinstance(device, int):
            projects.set_hooks(db, projects.add(db, Path(folder), device), enabled=bool(hooks))


def erase_forgotten(db: Db, hashes: set[str], tables: Sequence[Table]) -> int:
    """Add tombstones, and delete the entries that they name. Returns how many those were."""
    for key in hashes:
        verdicts.forget_hash(db, key)
    forgotten = verdicts.forgotten(db)
    # By the title itself, since a backup from before an upgrade has no key for it.
    alike = db.rows(
        "SELECT e.pk, e.hash, t.title FROM tombstones s CROSS JOIN entries e"
        f" ON {verdicts.same_body_sql('e.hash', 's.hash')} CROSS JOIN texts t ON t.pk = e.pk GROUP BY e.pk"
    )
    doomed = [pk for pk, body, title in alike if forgotten.has(TextKey(body, title_key(title)))]
    entries.erase(db, doomed, tables)
    verdicts.clear_forgotten(db)
    reasons.erase_of_forgotten(db)
    return len(doomed)


def follow_texts(live: Db, db: Db) -> int:
    """Give entries the text that they have in `live`, which leaves out whatever was erased since."""
    after = changed = 0
    while page := db.rows(f"{_TEXTS} WHERE e.pk > ? ORDER BY e.pk LIMIT {_PAGE}", (after,)):
        ids, after = each(row[0] for row in page), page[-1][1]
        now = {row[0]: row[2:] for row in live.rows(f"{_TEXTS} WHERE e.id IN {EACH}", (ids,))}
        # An id with a history and no entry was deleted; one with neither is only unknown there.
        gone = live.column(
            f"SELECT DISTINCT subject FROM audit WHERE subject IN {EACH} AND subject NOT IN (SELECT id FROM entries)",
            (ids,),
        )
        if going := [Text(*row[1:]) for row in page if row[0] in gone and any(row[2:])]:
            reasons.erase(db, going)
        now |= dict.fromkeys(gone, ("", "", "", "", ""))
        newer = [Text(row[1], *now[row[0]]) for row in page if now.get(row[0], row[2:]) != row[2:]]
        texts.blank(db, [text.pk for text in newer if not any(text[1:])])
        edited = [text for text in newer if any(text[1:])]
        texts.replace(db, edited)
        # A digest that no file has, so that the next read takes each as edited. 0 would mean "erased" to a team.
        db.execute(f"UPDATE entries SET digest = 1 WHERE pk IN {EACH}", (each(text.pk for text in edited),))
        changed += len(newer)
    return changed


def read_everything_again(db: Db) -> None:
    db.execute("UPDATE files SET stamp = '', memo = NULL")
    db.execute("DELETE FROM findings WHERE code IN ('STORE_CORRUPT', 'JOB_FAILED')")
    # Every job is due, so a fresh backup follows.
    db.execute("DELETE FROM jobs")


def superseded_keys(db: Db) -> list[int]:
    return db.column("SELECT pk FROM entries WHERE state = 'superseded'")
