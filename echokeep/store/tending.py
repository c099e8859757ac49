"""The queries behind `digest` and the `tend` prompt."""

from collections.abc import Sequence

from echokeep.api.tending import Mention
from echokeep.store.comparing import IS_LESSON
from echokeep.store.db import EACH, Db, each

# The rules of one section share a title, so their text names them better.
NAME = (
    "iif(e.kind IN ('instructions', 'personal_instructions') AND t.content != '',"
    " replace(substr(ltrim(t.content, '-+ '), 1, 100), char(10), ' '), t.title)"
)
_NAMED = "FROM entries e JOIN texts t ON t.pk = e.pk"


def learned(db: Db, project_ids: Sequence[int], *, since: str) -> list[Mention]:
    """The newest first. An undated entry that was there when its project was first read is no news."""
    rows = db.rows(
        "WITH first(project_id, at) AS MATERIALIZED"
        f" (SELECT project_id, min(at) FROM audit WHERE project_id IN {EACH} GROUP BY 1)"
        f" SELECT e.id, {NAME}, e.date {_NAMED} JOIN first f ON f.project_id = e.project_id"
        f" WHERE e.state = 'active' AND {IS_LESSON} AND e.date >= ? AND (e.kind IN ('echo', 'personal', 'team')"
        "  OR (SELECT julianday(min(at)) FROM audit WHERE subject = e.id) > julianday(f.at, '+1 minute'))"
        " ORDER BY e.date DESC, e.pk DESC",
        (each(project_ids), since),
    )
    return [Mention(*row) for row in rows]


def outdated(db: Db, project_ids: Sequence[int], *, since: str) -> list[Mention]:
    """What was retired or went stale since then, and still is."""
    rows = db.rows(
        f"SELECT e.id, {NAME}, iif(e.state = 'active', 'stale', e.state) AS now {_NAMED}"
        f" WHERE e.project_id IN {EACH} AND e.injectable"
        " AND (e.state IN ('superseded', 'deprecated', 'rejected') OR e.state = 'active' AND e.stale IS NOT NULL)"
        " AND EXISTS (SELECT 1 FROM audit WHERE subject = e.id AND new = now AND at >= ?) ORDER BY e.pk DESC",
        (each(project_ids), since),
    )
    return [Mention(*row) for row in rows]


def lessons_after(db: Db, project_id: int, *, after: int, limit: int) -> list[int]:
    return db.column(
        f"SELECT pk FROM entries e WHERE project_id = ? AND state = 'active' AND layer != 'archival' AND {IS_LESSON}"
        " AND pk > ? ORDER BY pk LIMIT ?",
        (project_id, after, limit),
    )
