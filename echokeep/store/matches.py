"""The queries behind search."""

from collections.abc import Iterable
from typing import NamedTuple

from echokeep.memory.model import Tier
from echokeep.memory.terms import Term
from echokeep.store.db import EACH, Db, each
from echokeep.store.views import Filter

_JOINED = "keywords CROSS JOIN entries e ON e.pk = keywords.rowid WHERE keywords MATCH ?"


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


def _any_of(terms: Iterable[Term]) -> str:
    return " OR ".join(term.phrase for term in terms)


def indexed_total(db: Db) -> int:
    return int(db.value("SELECT max(pk) FROM entries") or 0)


def frequency(db: Db, term: Term) -> int:
    return int(db.value("SELECT count(*) FROM keywords WHERE keywords MATCH ?", (term.phrase,)))


def holding(db: Db, term: Term, pks: str) -> list[int]:
    """Which of the entries (as `each` gives them) hold the term."""
    # The `+` keeps this one pass over the term's list; a seek for each entry costs far more.
    return db.column(f"SELECT rowid FROM keywords WHERE keywords MATCH ? AND +rowid IN {EACH}", (term.phrase, pks))


def best(db: Db, terms: list[Term], which: Filter, *, archived: bool, limit: int) -> dict[int, float]:
    """The highest BM25 scores, best first."""
    where, parameters = which.sql()
    live = "" if archived else "AND e.layer != 'archival'"
    query = f"SELECT e.pk, -bm25(keywords, 1, 1, 0.5) FROM {_JOINED} AND {where} {live} ORDER BY 2 DESC, 1 DESC LIMIT ?"
    return dict(db.rows(query, (_any_of(terms), *parameters, limit)))


def archival(db: Db, terms: list[Term], which: Filter) -> list[int]:
    where, parameters = which.sql()
    where += " AND e.layer = 'archival'"
    if not db.value(f"SELECT 1 FROM entries e WHERE {where} LIMIT 1", parameters):
        return []
    return db.column(f"SELECT e.pk FROM {_JOINED} AND {where}", (_any_of(terms), *parameters))


def candidates(db: Db, pks: Iterable[int], which: Filter) -> dict[int, Candidate]:
    """Those of the entries that the filter lets through."""
    where, parameters = which.sql()
    rows = db.rows(
        "SELECT e.pk, e.hash, e.tier, e.layer = 'archival', e.decay_score, e.confidence, e.verified_at IS NOT NULL,"
        f" e.stale IS NOT NULL, e.embedded FROM json_each(?) j CROSS JOIN entries e ON e.pk = j.value WHERE {where}",
        (each(pks), *parameters),
    )
    return {row[0]: Candidate._make(row) for row in rows}
