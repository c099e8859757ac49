"""Entries for a person who is looking through them."""

from echokeep.store.db import Db
from echokeep.store.views import Filter


def newest(db: Db, which: Filter, *, archived: bool, retired: bool, limit: int, offset: int) -> tuple[list[int], int]:
    """One page's keys, and how many entries there are on all pages."""
    where, parameters = which.sql(retired=retired)
    matching = f"FROM entries e WHERE {where}" + ("" if archived or retired else " AND layer != 'archival'")
    page = db.column(f"SELECT pk {matching} ORDER BY date DESC, pk DESC LIMIT ? OFFSET ?", (*parameters, limit, offset))
    return page, db.value(f"SELECT count(*) {matching}", parameters)


def with_prefix(db: Db, letters: str, which: Filter, *, limit: int) -> list[int]:
    """Some entries that hold a word that starts with these letters."""
    where, parameters = which.sql()
    query = "SELECT e.pk FROM keywords CROSS JOIN entries e ON e.pk = keywords.rowid WHERE keywords MATCH ?"
    return db.column(f"{query} AND {where} LIMIT ?", (f'"{letters}"*', *parameters, limit))
