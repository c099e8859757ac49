"""Every stored vector in memory as int8, following the store's `vectors` table, and exact search over them."""

import sqlite3
import threading
from pathlib import Path
from typing import NamedTuple

import numpy as np
import simsimd
from numpy.typing import NDArray

from echokeep.search.embeddings import WHOLE
from echokeep.search.embeddings.model import quantised

_ROWS_AT_ONCE = 512
_RETIRED = -1
# The mean of fewer entries than this is mostly chance, and counts for less.
_FEW = 20


class _Rows(NamedTuple):
    vectors: NDArray[np.int8]  # with room to grow into, which takes no memory until it is written
    norms: NDArray[np.float32]
    entries: NDArray[np.int64]
    projects: NDArray[np.int64]


class Matrix:
    def __init__(self, store: Path) -> None:
        self._db = sqlite3.connect(f"{store.as_uri()}?mode=ro", uri=True, check_same_thread=False)
        self._lock = threading.Lock()
        self._last_id = 0
        self._rows = _Rows(np.empty((0, 0), np.int8), np.empty(0, np.float32), *np.empty((2, 0), np.int64))

    def follow(self) -> _Rows:
        """Take in new rows. The rows that are returned never change afterwards, so they need no lock."""
        with self._lock:
            cursor = self._db.execute(
                "SELECT id, entry, project_id, vector FROM vectors WHERE id > ? ORDER BY id", (self._last_id,)
            )
            vectors, norms, keys, size = self._rows.vectors, [self._rows.norms], [], len(self._rows.norms)
            while rows := cursor.fetchmany(_ROWS_AT_ONCE):
                new = np.frombuffer(b"".join(row[3] for row in rows), np.int8).reshape(len(rows), -1)
                vectors = _appended(vectors, size, new)
                size += len(rows)
                norms.append(np.linalg.norm(new.astype(np.float32), axis=1))
                keys.append(np.array([row[:3] for row in rows], np.int64))
            if keys:
                ids, entries, projects = np.concatenate(keys).T
                # An entry's passages are written together, so earlier rows of it are an old text's.
                kept = np.where(np.isin(self._rows.entries, entries), _RETIRED, self._rows.projects)
                entries, projects = np.concatenate([self._rows.entries, entries]), np.concatenate([kept, projects])
                self._rows, self._last_id = _Rows(vectors, np.concatenate(norms), entries, projects), int(ids[-1])
            return self._rows

    def score(self, queries: NDArray[np.float32], projects: list[int]) -> "Scores":
        rows = self.follow()
        in_scope = np.isin(rows.projects, projects)
        scores = np.empty((len(in_scope), len(queries)), np.float32)
        if len(scores):
            # numpy would have to widen every row to float32, which takes three times as long.
            rounded = np.array([quantised(query) for query in queries])
            simsimd.cdist(rows.vectors[: len(scores)], rounded, "dot", out=scores)
            scores /= rows.norms[:, None] * np.linalg.norm(rounded.astype(np.float32), axis=1)
        scores[~in_scope] = -1
        return Scores(queries, scores, rows, in_scope)


def _appended(vectors: NDArray[np.int8], size: int, new: NDArray[np.int8]) -> NDArray[np.int8]:
    """`new` after the first `size` rows, in a larger array if this one is full."""
    end = size + len(new)
    if end > len(vectors):
        full, vectors = vectors[:size], np.empty((2 * end, new.shape[1]), np.int8)
        vectors.ravel()[: full.size] = full.ravel()
    vectors[size:end] = new
    return vectors


class Scores(NamedTuple):
    """The cosine of every row with each query, to about two decimals: the queries are rounded to int8 too."""

    queries: NDArray[np.float32]
    scores: NDArray[np.float32]
    rows: _Rows
    in_scope: NDArray[np.bool_]

    def nearest(self, *, floor: float, most: int, also: list[int]) -> list[list[list[int]]]:
        """For each query, best first: the closest entries at or above `floor`, and those in `also`.

        The answer is in columns: entries, then cosines and contrasts in parts of `WHOLE`.
        """
        asked = np.isin(self.rows.entries, also) & self.in_scope
        answers = []
        for query, column in zip(self.queries, self.scores.T, strict=True):
            close = np.flatnonzero(column >= floor)
            if len(close) > most:
                close = close[np.argpartition(-column[close], most)[:most]]
            wanted = asked.copy()
            wanted[close] = True
            answers.append(self._measured(query, np.flatnonzero(wanted)) if wanted.any() else [[], [], []])
        return answers

    def _measured(self, query: NDArray[np.float32], chosen: NDArray[np.intp]) -> list[list[int]]:
        vectors, norms = self.rows.vectors[chosen].astype(np.float32), self.rows.norms[chosen]
        entries, cosines = self.rows.entries[chosen], vectors @ query / norms
        best = np.argsort(-cosines, kind="stable")
        # An entry is as close as its closest passage.
        best = best[np.sort(np.unique(entries[best], return_index=True)[1])]
        # What all these entries share cannot tell them apart, so the contrast is the cosine without it.
        weights = np.zeros_like(norms)
        weights[best] = 1 / norms[best] / (len(best) + _FEW)
        shared = weights @ vectors
        along, cosines = (vectors @ shared / norms)[best], cosines[best]
        lengths = np.sqrt(1 - 2 * along + shared @ shared) * np.linalg.norm(query - shared)
        centred = (cosines - along - shared @ (query - shared)) / lengths
        contrasts = centred - centred.mean() + cosines.mean()
        return [entries[best].tolist(), *np.rint(np.array([cosines, contrasts]) * WHOLE).astype(int).tolist()]
