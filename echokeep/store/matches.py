"""The queries behind search."""

import json
from collections.abc import Collection, Iterable
from operator import itemgetter
from typing import NamedTuple

from echokeep.api.entries import Tier
from echokeep.model.terms import Term
from echokeep.store import texts
from echokeep.store.db import EACH, Db, each
from echokeep.store.views import Filter

_JOINED = "keywords CROSS JOIN entries e ON e.pk = keywords.rowid WHERE keywords MATCH ?"
# Indexing one text afresh takes as long as walking this many matches.
_MATCHES_PER_TEXT = 100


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


class Beside(NamedTuple):
    before: int | None
    after: int | None


def indexed_total(db: Db) -> int:
    return int(db.value("SELECT max(pk) FROM entries") or 0)


def frequency(db: Db, term: Term) -> int:
    return int(db.value("SELECT count(*) FROM keywords WHERE keywords MATCH ?", (term.phrase,)))


def having(db: Db, term: Term) -> set[int]:
    """Every entry that holds the term."""
    found = db.value("SELECT json_group_array(rowid) FROM keywords WHERE keywords MATCH ?", (term.phrase,))
    return set(json.loads(found))


def are_few(pks: Collection[int], matches: int) -> bool:
    return matches > len(pks) * _MATCHES_PER_TEXT


def holding(db: Db, terms: Iterable[Term], pks: Collection[int], *, matches: int = 0) -> dict[Term, set[int]]:
    """For each term, which of the entries hold it. `matches` is how many the terms have in the whole store."""
    if are_few(pks, matches):
        with texts.index_of(db, pks) as few:
            return {term: having(few, term) for term in terms}
    # With `+` it is one pass over the term's list, and not a seek in every segment for each entry.
    query, wanted = f"SELECT rowid FROM keywords WHERE keywords MATCH ? AND +rowid IN {EACH}", each(pks)
    return {term: set(db.column(query, (term.phrase, wanted))) for term in terms}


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
    scored = sorted([row for row in rows if row[0] is not None], key=itemgetter(0), reverse=True)
    return {pk: score for score, pk in scored}, [pk for score, pk in rows if score is None]


def beside(db: Db, pks: Iterable[int]) -> dict[int, Beside]:
    """The entries on both sides of each in its file, whatever their state."""
    same_file = "SELECT o.entry FROM placements o WHERE o.place = p.place"
    rows = db.rows(
        f"SELECT p.entry, ({same_file} AND o.line < p.line ORDER BY o.line DESC LIMIT 1),"
        f" ({same_file} AND o.line > p.line ORDER BY o.line LIMIT 1)"
        f" FROM placements p WHERE p.entry IN {EACH} ORDER BY p.place DESC",
        (each(pks),),
    )
    return {pk: Beside(before, after) for pk, before, after in rows}


def candidates(db: Db, pks: Iterable[int], which: Filter) -> dict[int, Candidate]:
    """Those of the entries that the filter lets through."""
    where, parameters = which.sql()
    rows = db.rows(
        "SELECT e.pk, e.hash, e.tier, e.layer = 'archival', e.decay_score, e.confidence, e.verified_at IS NOT NULL,"
        f" e.stale IS NOT NULL, e.embedded FROM json_each(?) j CROSS JOIN entries e ON e.pk = j.value WHERE {where}",
        (each(pks), *parameters),
    )
    return {row[0]: Candidate._make(row) for row in rows}
