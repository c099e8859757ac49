"""The queries behind search."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from echokeep.memory.model import Tier
from echokeep.memory.terms import Term
from echokeep.store.db import EACH, Db, each
from echokeep.store.views import Filter

_JOINED = "keywords CROSS JOIN entries e ON e.pk = keywords.rowid WHERE keywords MATCH ?"
_ROWS_PER_SEEK = 200


class Candidate(NamedTuple):
    pk: int
    hash: str
    tier: Tier
    archival: bool
    decay_score: float
    confidence: float
    verified: bool
    stale: bool
    embedded: bool


def indexed_total(db: Db) -> int:
    return int(db.value("SELECT max(pk) FROM entries") or 0)


def frequency(db: Db, term: Term) -> int:
    return int(db.value("SELECT count(*) FROM keywords WHERE keywords MATCH ?", (term.phrase,)))


def holding(db: Db, term: Term, pks: Collection[int], frequency: int = 0) -> list[int]:
    """Which of the entries hold the term."""
    # With `+` it is one pass over the term's list; without, a seek for each entry.
    rowid = "rowid" if len(pks) * _ROWS_PER_SEEK < frequency else "+rowid"
    return db.column(
        f"SELECT rowid FROM keywords WHERE keywords MATCH ? AND {rowid} IN {EACH}", (term.phrase, each(pks))
    )


def best(
    db: Db, terms: list[Term], which: Filter, *, every: bool, archived: bool, newest: int | None
) -> tuple[dict[int, float], list[int]]:
    """The BM25 of the entries with any or `every` term, best first, and the archival matches that were left out."""
    if not terms:
        return {}, []
    where, parameters = which.sql()
    # One pass gives both: a match that is left out costs no BM25.
    score = "-bm25(keywords, 1, 1, 0.5)"
    if not archived:
        score = f"CASE WHEN e.layer != 'archival' THEN {score} END"
    match = (" AND " if every else " OR ").join(term.phrase for term in terms)
    rows = db.rows(
        f"SELECT {score}, e.pk FROM {_JOINED} AND {where} ORDER BY keywords.rowid DESC LIMIT ?",
        (match, *parameters, newest or -1),
    )
    scored = sorted((row for row in rows if row[0] is not None), reverse=True)
    return {pk: score for score, pk in scored}, [pk for score, pk in rows if score is None]


def candidates(db: Db, pks: Iterable[int], which: Filter) -> dict[int, Candidate]:
    """Those of the entries that the filter lets through."""
    where, parameters = which.sql()
    rows = db.rows(
        "SELECT e.pk, e.hash, e.tier, e.layer = 'archival', e.decay_score, e.confidence, e.verified_at IS NOT NULL,"
        f" e.stale IS NOT NULL, e.embedded FROM json_each(?) j CROSS JOIN entries e ON e.pk = j.value WHERE {where}",
        (each(pks), *parameters),
    )
    return {row[0]: Candidate._make(row) for row in rows}
