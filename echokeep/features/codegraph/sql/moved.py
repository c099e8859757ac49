"""Carrying ties and stale marks along when a project has moved."""

from pathlib import Path

from echokeep.store.db import EACH, Db, each


def prefer_old_ties(db: Db, source: int, target: int, twins: dict[int, int], *, old: Path, new: Path) -> None:
    """`twins` gives the target's entry for each of the source's with the same text.

    The target tied its copies to the code as it is now, and so knows nothing of what has changed under them.
    """
    tied = db.column(f"SELECT DISTINCT entry FROM citations WHERE entry IN {EACH}", (each(twins),))
    for table in ("citations", "untied"):
        db.execute(f"DELETE FROM {table} WHERE entry IN {EACH}", (each(twins[pk] for pk in tied),))
    db.many(
        "UPDATE entries SET stale = (SELECT stale FROM entries WHERE pk = ?) WHERE pk = ?",
        [(pk, twins[pk]) for pk in tied],
    )
    db.execute("UPDATE citations SET draft = ? WHERE project_id = ? AND draft = ?", (str(new), source, str(old)))
    # The next check goes on from the last commit that those ties were followed to.
    if db.value("SELECT 1 FROM citations WHERE project_id = ? LIMIT 1", (source,)):
        db.execute("DELETE FROM citation_checks WHERE project_id = ?", (target,))
        db.execute("UPDATE citation_checks SET stamp = '' WHERE project_id = ?", (source,))
