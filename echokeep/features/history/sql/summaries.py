"""Which entries were saved as a session's summary."""

from typing import NamedTuple

from echokeep.store.db import Db


class Summary(NamedTuple):
    at: str
    text: str


def note(db: Db, entry_id: str, branch: str | None, *, at: str) -> None:
    query = "INSERT OR REPLACE INTO session_summaries SELECT pk, project_id, ?, ? FROM entries WHERE id = ?"
    db.execute(query, (branch, at, entry_id))


def on_branch(db: Db, project_id: int, branch: str | None, *, since: str) -> list[Summary]:
    """The latest first, without those that were deleted, rejected or superseded."""
    query = (
        "SELECT s.at, t.content FROM session_summaries s JOIN entries e ON e.pk = s.entry JOIN texts t ON t.pk = e.pk"
        " WHERE s.project_id = ? AND s.branch IS ? AND s.at >= ? AND e.state = 'active' AND t.content != ''"
        " ORDER BY s.at DESC, s.entry DESC"
    )
    return list(map(Summary._make, db.rows(query, (project_id, branch, since))))
