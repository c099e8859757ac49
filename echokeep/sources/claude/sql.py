"""What reading Claude Code's memory needs from the store."""

from echokeep.store.db import Db


def project_paths(db: Db, *, like: str = "*") -> list[tuple[int, str]]:
    """Each registered project's id and path, if that matches the glob. It builds no `Project`, being asked so often."""
    return db.rows("SELECT id, path FROM projects WHERE NOT removed AND path GLOB ?", (like,))


def has_source(db: Db, project_id: int, kind: str, source: str) -> bool:
    query = "SELECT 1 FROM entries e JOIN texts t ON t.pk = e.pk WHERE e.project_id = ? AND e.kind = ? AND t.source = ?"
    return bool(db.value(query, (project_id, kind, source)))
