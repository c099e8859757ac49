"""What reading Claude Code's memory needs from the store."""

from echokeep.store.db import Db


def project_paths(db: Db) -> list[tuple[int, str]]:
    """Each registered project's id and path. Asked once for every project, so it builds no `Project`."""
    return db.rows("SELECT id, path FROM projects WHERE NOT removed")


def has_source(db: Db, project_id: int, kind: str, source: str) -> bool:
    query = "SELECT 1 FROM entries e JOIN texts t ON t.pk = e.pk WHERE e.project_id = ? AND e.kind = ? AND t.source = ?"
    return bool(db.value(query, (project_id, kind, source)))
