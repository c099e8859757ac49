"""When each job last ran, and how that went."""

from datetime import datetime
from typing import NamedTuple

from echokeep.store.db import Db


class LastRun(NamedTuple):
    at: datetime
    error: str | None


def last_runs(db: Db) -> dict[str, LastRun]:
    rows = db.rows("SELECT name, last_run, last_error FROM jobs")
    return {name: LastRun(datetime.fromisoformat(at), error) for name, at, error in rows}


def record(db: Db, name: str, run: LastRun) -> None:
    db.execute(
        "INSERT OR REPLACE INTO jobs (name, last_run, last_error) VALUES (?, ?, ?)",
        (name, run.at.isoformat(), run.error),
    )
