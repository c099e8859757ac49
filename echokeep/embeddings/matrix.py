"""Every stored vector in memory as int8, following the store's `vectors` table, and exact search over them."""

import sqlite3
import threading
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

# Rows widened to float32 at a time; small enough to stay in the CPU's cache.
_BLOCK = 512
_RETIRED = -1
# The mean of fewer entries than this is mostly chance, and counts for less.
_FEW = 20


class _Block(NamedTuple):
    vectors: NDArray[np.int8]
    norms: NDArray[np.float32]


class Matrix:
    def __init__(self, store: Path) -> None:
        self._db = sqlite3.connect(f"{store.as_uri()}?mode=ro", uri=True, check_same_thread=False)
        self._lock = threading.Lock()
        self._last_id = 0
        self._blocks: list[_Block] = []
        self._entries = np.empty(0, np.int64)
        self._projects = np.empty(0, np.int64)

    def follow(self) -> tuple[list[_Block], NDArray[np.int64], NDArray[np.int64]]:
        """Take in new rows. What is returned is never changed afterwards, so it needs no lock."""
        with self._lock:
            cursor = self._db.execute(
                "SELECT id, entry, project_id, vector FROM vectors WHERE id > ? ORDER BY id", (self._last_id,)
            )
            blocks, keys = list(self._blocks), []
            while rows := cursor.fetchmany(_BLOCK - len(blocks[-1].norms) % _BLOCK if blocks else _BLOCK):
                vectors = np.frombuffer(b"".join(row[3] for row in rows), np.int8).reshape(len(rows), -1)
                if blocks and len(blocks[-1].norms) < _BLOCK:
                    vectors = np.concatenate([blocks.pop().vectors, vectors])
                blocks.append(_Block(vectors, np.linalg.norm(vectors.astype(np.float32), axis=1)))
                keys.append(np.array([row[:3] for row in rows], np.int64))
            if keys:
                ids, entries, projects = np.concatenate(keys).T
                # An entry's passages are written together, so earlier rows of it are an old text's.
                kept = np.where(np.isin(self._entries, entries), _RETIRED, self._projects)
                self._entries, self._projects = (
                    np.concatenate([self._entries, entries]),
                    np.concatenate([kept, projects]),
                )
                self._blocks, self._last_id = blocks, int(ids[-1])
            return self._blocks, self._entries, self._projects

    def score(self, queries: NDArray[np.float32], projects: list[int]) -> "Scores":
        blocks, entries, owners = self.follow()
        in_scope = np.isin(owners, projects, kind="table")
        scores = np.full((len(entries), len(queries)), -1, np.float32)
        wide = np.empty((_BLOCK, queries.shape[1]), np.float32)
        for number in np.flatnonzero(np.bincount(np.flatnonzero(in_scope) // _BLOCK)).tolist():
            vectors, norms = blocks[number]
            np.copyto(wide[: len(norms)], vectors)
            scores[number * _BLOCK : (number + 1) * _BLOCK] = wide[: len(norms)] @ queries.T / norms[:, None]
        scores[~in_scope] = -1
        return Scores(queries, scores, blocks, entries, in_scope)


class Scores(NamedTuple):
    """The cosine of every row with each query."""

    queries: NDArray[np.float32]
    scores: NDArray[np.float32]
    blocks: list[_Block]
    entries: NDArray[np.int64]
    in_scope: NDArray[np.bool_]

    def nearest(self, *, floor: float, most: int, also: list[int]) -> list[list[tuple[int, float, float]]]:
        """For each query, best first: the closest entries at or above `floor`, and those in `also`.

        Each comes with its cosine and its contrast.
        """
        queries, scores, blocks, entries, in_scope = self
        asked = np.flatnonzero(np.isin(entries, also) & in_scope)
        answers = []
        for query, column in zip(queries, scores.T, strict=True):
            close = np.flatnonzero(column >= floor)
            if len(close) > most:
                close = close[np.argpartition(-column[close], most)[:most]]
            chosen = np.union1d(close, asked)
            chosen = chosen[np.argsort(-column[chosen], kind="stable")]
            # An entry is as close as its closest passage.
            chosen = chosen[np.sort(np.unique(entries[chosen], return_index=True)[1])]
            vectors = np.array([blocks[row // _BLOCK].vectors[row % _BLOCK] for row in chosen.tolist()])
            cosines = column[chosen].astype(float)
            contrasts = cosines + _contrast(query, vectors, column[chosen]) if len(chosen) else cosines
            rounded = (values.round(4).tolist() for values in (cosines, contrasts))
            answers.append(list(zip(entries[chosen].tolist(), *rounded, strict=True)))
        return answers


def _contrast(
    query: NDArray[np.float32], vectors: NDArray[np.int8], cosines: NDArray[np.float32]
) -> NDArray[np.float32]:
    """How each cosine moves once what all these entries share is taken out, which cannot tell them apart."""
    units = vectors.astype(np.float32)
    units /= np.linalg.norm(units, axis=1, keepdims=True)
    shared = units.sum(axis=0) / (len(units) + _FEW)
    units -= shared
    centred = units @ (query - shared) / np.linalg.norm(units, axis=1) / np.linalg.norm(query - shared)
    moves: NDArray[np.float32] = centred - cosines
    return moves - np.float32(moves.mean())
