"""What an entry's state is derived from, and storing the result."""

from collections.abc import Iterable
from typing import NamedTuple

from echokeep.api.entries import State, VerdictKind
from echokeep.store.db import EACH, Db, each, each_by_value
from echokeep.store.verdicts import holding_sql


class Status(NamedTuple):
    state: State
    shelved: bool
    verified_by: str | None
    verified_at: str | None


class StateInputs(NamedTuple):
    pk: int
    id: str
    project_id: int
    best_rank: int | None
    superseded: bool
    verdict: VerdictKind | None
    same_name: bool  # the verdict was given under this title, date and source
    person: str | None
    at: str | None
    current: Status


# A successor counts while it stands somewhere and is not rejected. One that does not count passes the
# question on to its own successors, so a lineage holds when its middle goes.
_SUPERSEDED = f"""EXISTS (
    WITH RECURSIVE newer(pk) AS (
        SELECT source FROM links WHERE target = e.pk AND kind = 'supersedes'
        UNION SELECT source FROM links JOIN newer ON target = newer.pk WHERE kind = 'supersedes')
    SELECT 1 FROM newer CROSS JOIN entries s ON s.pk = newer.pk
    WHERE EXISTS (SELECT 1 FROM placements WHERE entry = s.pk) AND NOT EXISTS (
        SELECT 1 FROM verdicts w WHERE w.rowid = {holding_sql("s")} AND w.kind = 'rejected'))"""


def inputs(db: Db, pks: Iterable[int]) -> list[StateInputs]:
    """For these entries and for every entry that they supersede."""
    rows = db.rows(
        "WITH RECURSIVE affected(pk) AS (SELECT value FROM json_each(?)"
        " UNION SELECT target FROM links JOIN affected ON source = pk WHERE kind = 'supersedes')"
        " SELECT e.pk, e.id, e.project_id,"
        " (SELECT min(f.rank) FROM placements p JOIN places f ON f.id = p.place WHERE p.entry = e.pk),"
        f" {_SUPERSEDED}, v.kind, v.identity = e.identity, v.person, v.at,"
        " e.state, e.shelved, e.verified_by, e.verified_at"
        " FROM affected CROSS JOIN entries e ON e.pk = affected.pk"
        f" LEFT JOIN verdicts v ON v.rowid = {holding_sql('e')}",
        (each(pks),),
    )
    return [StateInputs._make((*row[:9], Status._make(row[9:]))) for row in rows]


def put(db: Db, statuses: dict[int, Status]) -> None:
    db.many(
        f"UPDATE entries SET state = ?, shelved = ?, verified_by = ?, verified_at = ? WHERE pk IN {EACH}",
        [(*status, pks) for status, pks in each_by_value((status, pk) for pk, status in statuses.items())],
    )
