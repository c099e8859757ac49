"""How often each lesson was delivered, or stopped a call."""

from echokeep.api.tending import Mention
from echokeep.store.db import Db
from echokeep.store.tending import NAME


def by_lesson(db: Db, project_id: int, *, since: str, stopped: bool) -> list[Mention]:
    """The most often first."""
    rows = db.rows(
        f"SELECT e.id, {NAME}, count(*) FROM deliveries d JOIN delivered l ON l.delivery = d.id"
        " JOIN entries e ON e.pk = l.entry JOIN texts t ON t.pk = l.entry"
        " WHERE d.project_id = ? AND d.at >= ? AND d.stopped = ? GROUP BY e.pk ORDER BY 3 DESC, e.pk",
        (project_id, since, stopped),
    )
    return [Mention(entry_id, title, "once" if times == 1 else f"{times} times") for entry_id, title, times in rows]
