"""Stored findings. Each belongs to an owner (a file's handler, a check, a job), which replaces its own."""

from collections.abc import Iterable
from dataclasses import asdict, astuple
from functools import partial

import structlog

from echokeep.base.findings import Finding
from echokeep.store.db import Db
from echokeep.store.projects import GLOBAL

log = structlog.get_logger()

_COLUMNS = "code, severity, path, message, fix, line"


def of(db: Db, owner: str) -> set[Finding]:
    return {Finding(*row) for row in db.rows(f"SELECT {_COLUMNS} FROM findings WHERE owner = ?", (owner,))}


def replace(db: Db, owner: str, findings: Iterable[Finding], *, project_id: int | None = None) -> None:
    """Make these the owner's findings, and log the ones that it did not have."""
    old, new = of(db, owner), dict.fromkeys(findings)
    if old == new.keys():
        return
    db.execute("DELETE FROM findings WHERE owner = ?", (owner,))
    db.many(
        f"INSERT INTO findings (owner, project_id, {_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        [(owner, project_id, *astuple(finding)) for finding in new],
    )
    # A count or a line number that moves in a message does not make a new finding.
    known = {(finding.code, finding.path) for finding in old}
    for finding in new:
        if (finding.code, finding.path) not in known:
            known.add((finding.code, finding.path))
            db.after_commit(partial(getattr(log, finding.severity), "doctor.finding", **asdict(finding)))


def drop_project(db: Db, project_id: int) -> None:
    db.execute("DELETE FROM findings WHERE project_id = ?", (project_id,))


def with_projects(db: Db) -> list[tuple[Finding, int | None]]:
    """Every finding, with the project that its owner named. The global echoes are none."""
    rows = db.rows(f"SELECT nullif(project_id, ?), {_COLUMNS} FROM findings", (GLOBAL,))
    return [(Finding(*row[1:]), row[0]) for row in rows]


def current(db: Db) -> list[Finding]:
    """Every finding, the gravest first."""
    order = "CASE severity WHEN 'error' THEN 0 WHEN 'warning' THEN 1 ELSE 2 END, path, line, code"
    return [Finding(*row) for row in db.rows(f"SELECT DISTINCT {_COLUMNS} FROM findings ORDER BY {order}")]
