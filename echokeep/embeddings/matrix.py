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

    def nearest(
        self, queries: NDArray[np.float32], projects: list[int], *, floor: float, most: int, also: list[int]
    ) -> list[list[tuple[int, float]]]:
        """For each query: the closest entries at or above `floor`, best first, and then those in `also`."""
        blocks, entries, owners = self.follow()
        in_scope = np.isin(owners, projects)
        scores = np.full((len(entries), len(queries)), -1, np.float32)
        for number, block in enumerate(blocks):
            rows = slice(number * _BLOCK, (number + 1) * _BLOCK)
            if in_scope[rows].any():
                scores[rows] = block.vectors.astype(np.float32) @ queries.T / block.norms[:, None]
        scores[~in_scope] = -1
        asked = np.flatnonzero(np.isin(entries, also) & in_scope)
        answers = []
        for column in scores.T:
            close = np.flatnonzero(column >= floor)
            if len(close) > most:
                close = close[np.argpartition(-column[close], most)[:most]]
            chosen = np.concatenate([close, asked])
            chosen = chosen[np.argsort(-column[chosen], kind="stable")]
            best: dict[int, float] = {}
            # An entry is as close as its closest passage.
            for entry, score in zip(entries[chosen].tolist(), column[chosen].tolist(), strict=True):
                best.setdefault(entry, round(score, 4))
            answers.append(list(best.items()))
        return answers
