"""Erasing the reasons that people and agents gave, where they may quote a text that is erased."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from echokeep.store.db import EACH, Db, each
from echokeep.store.texts import Text

_QUOTED_WORDS = 4
_WORD = re.compile(r"\w+")
# A number or a code gives a text away by itself. Years, ports and versions are shorter.
_CODE = re.compile(r"(?=\w*\d)\w{6,}")
# These ids, and those that `project merge` has folded into them.
_WITH_MERGED = (
    "WITH RECURSIVE names(name) AS ({} UNION SELECT old FROM names JOIN audit ON subject = name"
    " WHERE action = 'merged') SELECT name FROM names"
)


class Quotes:
    def __init__(self, texts: Sequence[Text]) -> None:
        self._runs: set[tuple[str, ...]] = set()
        for text in texts:
            for field in (text.content or text.title, text.evidence):
                words = _WORD.findall(field.casefold())
                self._runs.update(_runs(words, min(len(words), _QUOTED_WORDS)))
            self._runs.update(_runs(_WORD.findall(text.title.casefold()), _QUOTED_WORDS))
            self._runs.update((code,) for code in _CODE.findall(f"{text.title} {text.content}".casefold()))
        self._lengths = {len(run) for run in self._runs}

    def are_in(self, reason: str) -> bool:
        words = _WORD.findall(reason.casefold())
        return any(not self._runs.isdisjoint(_runs(words, length)) for length in self._lengths)


def _runs(words: list[str], length: int) -> Iterator[tuple[str, ...]]:
    return zip(*(words[start:] for start in range(length)), strict=False)


def erase(db: Db, texts: list[Text]) -> None:
    """Drop every reason given for these entries, in any of their versions, and any other that quotes them."""
    quotes = Quotes(texts)
    ids = _WITH_MERGED.format(f"SELECT id FROM entries WHERE pk IN {EACH}")
    pks = each(text.pk for text in texts)
    _erase_about(db, db.column(ids, (pks,)))
    for table, column, blank in (
        ("audit", "note", None),
        ("verdicts", "reason", None),
        ("verify_requests", "reason", ""),
    ):
        rows = db.rows(f"SELECT rowid, {column} FROM {table} WHERE {column} IS NOT NULL")
        if quoting := [rowid for rowid, reason in rows if quotes.are_in(reason)]:
            with notes_unlocked(db):
                db.execute(f"UPDATE {table} SET {column} = ? WHERE rowid IN {EACH}", (blank, each(quoting)))


def erase_of_forgotten(db: Db, *, live: Db | None = None) -> int:
    """Drop the reasons that an export or an older store has kept for forgotten entries. Returns how many.

    A backup does not know what was forgotten after it was taken, so it is given the `live` store.
    """
    forgotten = "SELECT subject FROM audit WHERE action = 'forgotten' AND subject NOT IN (SELECT id FROM entries)"
    return _erase_about(db, (live or db).column(_WITH_MERGED.format(forgotten)))


def _erase_about(db: Db, ids: list[str]) -> int:
    noted = db.column(
        f"SELECT id FROM audit WHERE subject IN {EACH} AND action != 'forgotten' AND note IS NOT NULL", (each(ids),)
    )
    if not noted:
        return 0
    # Verdicts on each version of the entry. The event that recorded one starts with its reason.
    db.execute(
        "UPDATE verdicts SET reason = NULL WHERE reason IS NOT NULL AND substr(hash, 1, 12) IN ("
        f" SELECT old FROM audit WHERE action = 'edited' AND subject IN {EACH}"
        f" UNION SELECT substr(hash, 1, 12) FROM entries WHERE id IN {EACH}) AND EXISTS ("
        f" SELECT 1 FROM audit WHERE id IN {EACH} AND instr(note, reason) = 1)",
        (each(ids), each(ids), each(noted)),
    )
    with notes_unlocked(db):
        db.execute(f"UPDATE audit SET note = NULL WHERE id IN {EACH}", (each(noted),))
    return len(noted)


@contextmanager
def notes_unlocked(db: Db) -> Iterator[None]:
    """Lift the trigger that keeps the audit trail append-only. A failure rolls back, which restores it too."""
    trigger = db.value("SELECT sql FROM sqlite_master WHERE name = 'audit_no_update'")
    db.execute("DROP TRIGGER audit_no_update")
    yield
    db.execute(trigger)
