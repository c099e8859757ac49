"""Ideas and plans. Every read names its project: that is what enforces scope."""

from collections import defaultdict
from dataclasses import asdict, astuple

from echokeep.api.planning import FINISHED, Idea, IdeaStatus, Plan, PlanStatus, Priority, Step
from echokeep.store.db import EACH, Db, each

_IDEAS = (
    "SELECT id, title, description, priority, status, plan, created_at, updated_at FROM ideas WHERE project_id = ?1"
)
_PLANS = "SELECT id, title, description, status, outcome, created_at, updated_at FROM plans WHERE project_id = ?1"
_WITH_STATUS = "AND (?2 IS NULL OR status = ?2)"


def idea(db: Db, project_id: int, idea_id: int) -> Idea | None:
    return next((Idea(*row) for row in db.rows(f"{_IDEAS} AND id = ?2", (project_id, idea_id))), None)


def ideas(db: Db, project_id: int, status: IdeaStatus | None) -> list[Idea]:
    """The most urgent first, and among equals the oldest."""
    order = "CASE priority WHEN 'high' THEN 0 WHEN 'medium' THEN 1 ELSE 2 END, id"
    return [Idea(*row) for row in db.rows(f"{_IDEAS} {_WITH_STATUS} ORDER BY {order}", (project_id, status))]


def open_twin(db: Db, project_id: int, title: str, description: str) -> int | None:
    query = f"{_IDEAS} AND status = 'open' AND title = ?2 AND description = ?3"
    found: int | None = db.value(query, (project_id, title, description))
    return found


def add_idea(db: Db, project_id: int, title: str, description: str, priority: Priority, *, at: str) -> int:
    query = (
        "INSERT INTO ideas (project_id, title, description, priority, status, created_at, updated_at)"
        " VALUES (?, ?, ?, ?, 'open', ?, ?) RETURNING id"
    )
    return int(db.value(query, (project_id, title, description, priority, at, at)))


def put_idea(db: Db, changed: Idea) -> None:
    db.execute(
        "UPDATE ideas SET title = :title, description = :description, priority = :priority, status = :status,"
        " plan = :plan, updated_at = :updated_at WHERE id = :id",
        asdict(changed),
    )


def _plans(db: Db, query: str, parameters: tuple[object, ...]) -> list[Plan]:
    rows = db.execute(query, parameters).fetchall()
    steps_of: defaultdict[int, list[Step]] = defaultdict(list)
    for plan_id, *step in db.rows(
        f"SELECT plan, number, text, status, note FROM plan_steps WHERE plan IN {EACH} ORDER BY plan, number",
        (each(row["id"] for row in rows),),
    ):
        steps_of[plan_id].append(Step(*step))
    found = []
    for row in rows:
        steps = steps_of[row["id"]]
        ahead = (step.number for status in ("in_progress", "pending") for step in steps if step.status == status)
        finished = sum(step.status in FINISHED for step in steps)
        next_step = next(ahead, None) if row["status"] == "active" else None
        found.append(Plan(**row, steps=steps, steps_finished=finished, next_step=next_step))
    return found


def plan(db: Db, project_id: int, plan_id: int) -> Plan | None:
    return next(iter(_plans(db, f"{_PLANS} AND id = ?2", (project_id, plan_id))), None)


def plans(db: Db, project_id: int, status: PlanStatus | None) -> list[Plan]:
    """The one last worked on comes first."""
    return _plans(db, f"{_PLANS} {_WITH_STATUS} ORDER BY updated_at DESC, id DESC", (project_id, status))


def add_plan(db: Db, project_id: int, title: str, description: str, *, at: str) -> int:
    query = (
        "INSERT INTO plans (project_id, title, description, status, outcome, created_at, updated_at)"
        " VALUES (?, ?, ?, 'active', '', ?, ?) RETURNING id"
    )
    return int(db.value(query, (project_id, title, description, at, at)))


def put_steps(db: Db, plan_id: int, steps: list[Step], *, at: str) -> None:
    db.many(
        "INSERT OR REPLACE INTO plan_steps (plan, number, text, status, note) VALUES (?, ?, ?, ?, ?)",
        [(plan_id, *astuple(step)) for step in steps],
    )
    db.execute("UPDATE plans SET updated_at = ? WHERE id = ?", (at, plan_id))


def close_plan(db: Db, plan_id: int, status: PlanStatus, outcome: str, *, at: str) -> None:
    db.execute("UPDATE plans SET status = ?, outcome = ?, updated_at = ? WHERE id = ?", (status, outcome, at, plan_id))
