"""What telling Claude Code's folders apart needs from the store."""

from echokeep.store.db import Db


def project_paths(db: Db) -> list[tuple[int, str]]:
    """Each registered project's id and path. Asked once for every project, so it builds no `Project`."""
    return db.rows("SELECT id, path FROM projects WHERE NOT removed")
