"""Looking at a store's file without changing it, and tidying an open store."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from echokeep.base.errors import EchokeepError, explain
from echokeep.store.db import Db

_MERGE_PAGES = 64


class _ReadOnly(Db):
    """Unlike a `query_only` connection, this one does not checkpoint when it closes."""

    def __init__(self, path: Path) -> None:
        # A kill during the switch to WAL leaves a journal, and nothing can be read until that is rolled back.
        mode = "rw" if Path(f"{path}-journal").exists() else "ro"
        self.raw = sqlite3.connect(f"{path.absolute().as_uri()}?mode={mode}", uri=True, timeout=5, isolation_level=None)


def corrupt(path: Path, cause: object) -> EchokeepError:
    return EchokeepError(
        "STORE_CORRUPT", f"the store is damaged: {cause}", fix="Run `echokeep doctor --fix`.", path=path
    )


def about(path: Path, error: sqlite3.Error) -> EchokeepError:
    problem = explain(error)
    return EchokeepError(problem.code, problem.message, fix=problem.fix, path=path)


@contextmanager
def untouched(path: Path) -> Iterator[Db]:
    """Read a store that may be damaged or of another release. Failures come out as `EchokeepError`."""
    try:
        with closing(_ReadOnly(path)) as db:
            yield db
    except UnicodeDecodeError as error:
        raise corrupt(path, "its schema is not text") from error
    except sqlite3.Error as error:
        # A table that is gone, or text that is none, has no error code of its own.
        raise (corrupt(path, error) if explain(error).code == "INTERNAL_ERROR" else about(path, error)) from error


def check(path: Path, *, quick: bool = False) -> None:
    """Raise STORE_CORRUPT if the file is damaged. `quick` reads every page, but compares no index with its table."""
    with untouched(path) as db:
        verdict = db.value(f"PRAGMA {'quick_check' if quick else 'integrity_check'}(1)")
        if verdict != "ok":
            raise corrupt(path, verdict.rpartition("***\n")[2].partition("\n")[0])
        if not quick:
            # FTS5's own check needs the writer; counting its words walks the same lists.
            db.execute("CREATE VIRTUAL TABLE temp.words USING fts5vocab(main, keywords, row)")
            db.value("SELECT sum(cnt) FROM temp.words")


def is_empty(db: Db) -> bool:
    return not any(db.value(f"SELECT 1 FROM {table} LIMIT 1") for table in ("projects", "entries", "tombstones"))


def merge_keywords(db: Db, *, first: bool) -> bool:
    """One short step of merging the keyword index into one segment. False once there is nothing left to do."""
    before = db.raw.total_changes
    # A negative number starts the merge, and a positive one goes on with it.
    db.execute("INSERT INTO keywords (keywords, rank) VALUES ('merge', ?)", (-_MERGE_PAGES if first else _MERGE_PAGES,))
    return db.raw.total_changes - before > 1
