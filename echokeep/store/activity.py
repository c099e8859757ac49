"""Counts for `stats`, and look-ups in the audit trail for `audit`."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from echokeep.store.db import EACH, Db, each
from echokeep.store.views import Filter


class Use(NamedTuple):
    never_used: int
    accesses: int
    injections: int
    verified: int


def use(db: Db, which: Filter) -> Use:
    where, parameters = which.sql()
    totals = "total(access_count = 0), total(access_count), total(injected_count), count(verified_at)"
    return Use(*map(int, db.rows(f"SELECT {totals} FROM entries e WHERE {where}", parameters)[0]))


def states(db: Db, project_ids: Sequence[int]) -> dict[str, int]:
    query = f"SELECT state, count(*) FROM entries WHERE project_id IN {EACH} GROUP BY 1"
    return dict(db.rows(query, (each(project_ids),)))


def entries_by_day(db: Db, which: Filter, column: Literal["date", "last_access"], *, since: str) -> dict[str, int]:
    where, parameters = which.sql()
    query = f"SELECT e.{column}, count(*) FROM entries e WHERE {where} AND e.{column} >= ? GROUP BY 1"
    return dict(db.rows(query, (*parameters, since)))


def written_and_verified(db: Db, which: Filter, *, since: str) -> tuple[dict[str, int], int]:
    """The entries of each day from `since` on, and how many of any day are verified."""
    where, parameters = which.sql()
    # By the index, a large project's rows would be read once for each layer and tier, at twice the cost.
    days = db.rows(
        "SELECT date, count(*), count(verified_at) FROM entries e NOT INDEXED"
        f" WHERE (date >= ? OR verified_at IS NOT NULL) AND {where} GROUP BY 1",
        (since, *parameters),
    )
    return {day: count for day, count, _ in days if day >= since}, sum(verified for *_, verified in days)


def subjects(db: Db, prefix: str, project_ids: Sequence[int]) -> list[str]:
    """Up to two subjects of the trail that start with `prefix`."""
    query = f"SELECT DISTINCT subject FROM audit WHERE subject >= ? AND subject < ? AND project_id IN {EACH} LIMIT 2"
    return db.column(query, (prefix, prefix + "~", each(project_ids)))
