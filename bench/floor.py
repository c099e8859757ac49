"""The floor: the least that indexing the same texts can cost. A bare script that hashes them into FTS5."""

import hashlib
import sqlite3
import time
from contextlib import closing
from pathlib import Path


def floor_seconds(files: list[Path], database: Path) -> float:
    """The best of three runs, which makes the floor the hardest to stay near."""
    texts = [text for file in files for text in file.read_text().split("\n## ")]
    times = []
    for _ in range(3):
        started = time.perf_counter()
        with closing(sqlite3.connect(database)) as db, db:
            db.execute("PRAGMA journal_mode = WAL")
            db.execute("CREATE TABLE entries (pk INTEGER PRIMARY KEY, hash TEXT UNIQUE, text TEXT)")
            db.execute("CREATE VIRTUAL TABLE words USING fts5(text, content = '', tokenize = 'porter unicode61')")
            rows = ((pk, hashlib.sha256(text.encode()).hexdigest(), text) for pk, text in enumerate(texts))
            db.executemany("INSERT INTO entries VALUES (?, ?, ?)", rows)
            db.executemany("INSERT INTO words (rowid, text) VALUES (?, ?)", enumerate(texts))
        times.append(time.perf_counter() - started)
        database.unlink()
    return min(times)
