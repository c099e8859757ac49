"""Which projects are shared, under what name, and how far each has read."""

import json
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from echokeep.base.errors import EchokeepError
from echokeep.model.entries import Place, Rank
from echokeep.store.db import Db


class Share(NamedTuple):
    project_id: int
    name: str
    writer: str
    remote: str
    enabled: bool
    cursor: int
    synced_at: str | None
    failures: int
    not_before: float
    error: str | None

    @property
    def place(self) -> Place:
        return Place(self.project_id, f"team:{self.name}", "team", Rank.REMOTE)

    @property
    def problem(self) -> EchokeepError | None:
        """Why the last exchange failed."""
        return EchokeepError(**json.loads(self.error)) if self.error else None


_SHARES = f"SELECT {', '.join(Share._fields)} FROM team_shares"


def get(db: Db, project_id: int) -> Share | None:
    return next(map(Share._make, db.rows(f"{_SHARES} WHERE project_id = ?", (project_id,))), None)


def enabled(db: Db) -> list[Share]:
    query = f"{_SHARES} WHERE enabled AND project_id IN (SELECT id FROM projects WHERE NOT removed) ORDER BY name"
    return list(map(Share._make, db.rows(query)))


def start(db: Db, project_id: int, name: str, remote: str) -> None:
    """Share a project under a name that it did not have, with nothing left of an earlier one."""
    for table in ("team_shares", "team_outbox", "team_keys", "team_versions", "team_links"):
        db.execute(f"DELETE FROM {table} WHERE project_id = ?", (project_id,))
    db.execute(
        "INSERT INTO team_shares (project_id, name, writer, remote, enabled) VALUES (?, ?, ?, ?, 1)",
        (project_id, name, secrets.token_hex(8), remote),
    )


def set_enabled(db: Db, project_id: int, *, on: bool) -> None:
    query = "UPDATE team_shares SET enabled = ?, failures = 0, not_before = 0, error = NULL WHERE project_id = ?"
    db.execute(query, (on, project_id))


def set_cursor(db: Db, project_id: int, remote: str, cursor: int) -> None:
    db.execute("UPDATE team_shares SET remote = ?, cursor = ? WHERE project_id = ?", (remote, cursor, project_id))


def succeeded(db: Db, project_id: int, *, at: str) -> None:
    query = "UPDATE team_shares SET synced_at = ?, failures = 0, not_before = 0, error = NULL WHERE project_id = ?"
    db.execute(query, (at, project_id))


def failed(db: Db, project_id: int, error: EchokeepError, *, not_before: float) -> None:
    db.execute(
        "UPDATE team_shares SET failures = failures + 1, not_before = ?, error = ? WHERE project_id = ?",
        (not_before, json.dumps(error.as_json()), project_id),
    )


@contextmanager
def applying(db: Db, project_id: int) -> Iterator[None]:
    """Changes made in here come from the team, so they make no outbox rows."""
    db.execute("UPDATE team_shares SET applying = 1 WHERE project_id = ?", (project_id,))
    yield
    # An error rolls the whole transaction back, and the flag with it.
    db.execute("UPDATE team_shares SET applying = 0 WHERE project_id = ?", (project_id,))
