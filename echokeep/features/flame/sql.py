"""Declared assumptions and kept scores."""

from typing import NamedTuple

from echokeep.api.flame import Assumption, Figures, Period
from echokeep.store.db import Db

_TASK = "project_id = ? AND team = ? AND task = ?"
_PERIODS: dict[Period, str] = {
    "day": "substr(scored_at, 1, 10)",
    "week": "date(scored_at, 'weekday 0', '-6 days')",
    "month": "substr(scored_at, 1, 7)",
}
_FIGURES = (
    "count(*), count(DISTINCT team || '/' || task), sum(ok), round(avg(score), 4),"
    " sum(verdict LIKE 'pass%'), sum(verdict = 'partial'), sum(verdict = 'fail')"
)
_CHOSEN = "project_id = ?1 AND (?2 IS NULL OR team = ?2) AND (?3 IS NULL OR {} >= ?3)"


class TaskKey(NamedTuple):
    project_id: int
    team: str
    task: str


class Selection(NamedTuple):
    project_id: int
    team: str | None
    since: str | None


def assumptions(db: Db, key: TaskKey) -> list[Assumption]:
    columns = "number, assumption, basis, risk_if_wrong, outcome, note"
    rows = db.rows(f"SELECT {columns} FROM flame_assumptions WHERE {_TASK} AND NOT kept ORDER BY number", key)
    return [Assumption(*row) for row in rows]


def in_use(db: Db, project_id: int) -> bool:
    tables = ("flame_assumptions", "flame_scores")
    return any(db.value(f"SELECT 1 FROM {table} WHERE project_id = ? LIMIT 1", (project_id,)) for table in tables)


def is_kept(db: Db, key: TaskKey) -> bool:
    return bool(db.value(f"SELECT max(kept) FROM flame_assumptions WHERE {_TASK}", key))


def put(db: Db, key: TaskKey, declared: list[Assumption], now: str) -> None:
    db.execute(f"DELETE FROM flame_assumptions WHERE {_TASK}", key)
    db.many(
        "INSERT INTO flame_assumptions (project_id, team, task, number, assumption, basis, risk_if_wrong, outcome,"
        " note, declared_at, kept) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 0)",
        [(*key, a.number, a.assumption, a.basis, a.risk_if_wrong, a.outcome, a.note, now) for a in declared],
    )


def mark_kept(db: Db, key: TaskKey) -> None:
    blank = "assumption = '', basis = '', risk_if_wrong = '', note = ''"
    db.execute(f"UPDATE flame_assumptions SET kept = 1, {blank} WHERE {_TASK}", key)


def add_score(
    db: Db, project_id: int, team: str, task: str | None, *, now: str, score: float, verdict: str, ok: bool
) -> None:
    db.execute(
        "INSERT INTO flame_scores (project_id, team, task, scored_at, score, verdict, ok) VALUES (?, ?, ?, ?, ?, ?, ?)",
        (project_id, team, task, now, score, verdict, ok),
    )


def figures(db: Db, which: Selection, period: Period | None = None) -> dict[str, Figures]:
    """The scores' figures for each period, or (None) for each team."""
    group, where = _PERIODS[period] if period else "team", _CHOSEN.format("scored_at")
    rows = db.rows(f"SELECT {group}, {_FIGURES} FROM flame_scores WHERE {where} GROUP BY 1 ORDER BY 1", which)
    return {name: Figures(*values) for name, *values in rows}


def outcomes(db: Db, which: Selection) -> dict[str, tuple[int, int, int]]:
    """How many of each team's assumptions held, were violated and are unverified."""
    counts = "sum(outcome = 'HELD'), sum(outcome = 'VIOLATED'), sum(outcome = 'UNVERIFIED')"
    query = f"SELECT team, {counts} FROM flame_assumptions WHERE {_CHOSEN.format('declared_at')} GROUP BY 1"
    return {row[0]: row[1:] for row in db.rows(query, which)}
