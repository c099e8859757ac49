"""Which projects have history on."""

from echokeep.store.db import Db


def enabled(db: Db) -> dict[int, str]:
    """Each with a mark that changes when its history is erased, after which transcripts are read from the start."""
    rows = db.rows("SELECT project_id, erased_at FROM history_projects WHERE enabled ORDER BY project_id")
    return {project_id: f"{project_id}:{erased_at}" for project_id, erased_at in rows}


def switch(db: Db, project_id: int, *, on: bool) -> None:
    db.execute(
        "INSERT INTO history_projects (project_id, enabled) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET enabled = ?2",
        (project_id, on),
    )


def note_erasure(db: Db, project_id: int, *, at: str) -> None:
    db.execute("INSERT OR REPLACE INTO history_projects VALUES (?, 0, ?)", (project_id, at))


def erasures(db: Db) -> dict[int, str]:
    return dict(db.rows("SELECT project_id, erased_at FROM history_projects WHERE erased_at IS NOT NULL"))
