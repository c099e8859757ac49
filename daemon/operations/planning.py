"""The icebox and plans. They live in the store only, so no file needs catching up on."""

from dataclasses import dataclass
from typing import Literal

from daemon.app import App
from daemon.dispatch import operation
from echokeep.api.fields import Count
from echokeep.features.planning import icebox, plans
from echokeep.features.planning import sql as planning
from echokeep.features.planning.model import Idea, IdeaStatus, Plan, PlanStatus, Priority, StepStatus
from echokeep.memory import projects


@dataclass
class Ideas:
    ideas: list[Idea]


@dataclass
class Plans:
    plans: list[Plan]


@operation("icebox.add", catch_up=False)
def add_idea(app: App, *, project: str, title: str, description: str = "", priority: Priority = "medium") -> Idea:
    return icebox.add(app, projects.ensure(app, project).id, title, description, priority)


@operation("icebox.list", catch_up=False)
def list_ideas(app: App, *, project: str, status: IdeaStatus | Literal["all"] = "open") -> Ideas:
    project_id = projects.require(app, project).id
    with app.store.read() as db:
        return Ideas(planning.ideas(db, project_id, None if status == "all" else status))


@operation("icebox.update", catch_up=False)
def update_idea(
    app: App,
    *,
    project: str,
    id: Count,
    title: str | None = None,
    description: str | None = None,
    priority: Priority | None = None,
    status: Literal["open", "done", "dropped"] | None = None,
) -> Idea:
    project_id = projects.require(app, project).id
    return icebox.update(app, project_id, id, title=title, description=description, priority=priority, status=status)


@operation("icebox.promote", catch_up=False)
def promote_idea(app: App, *, project: str, id: Count, steps: tuple[str, ...] = ()) -> Plan:
    return icebox.promote(app, projects.require(app, project).id, id, list(steps))


@operation("plan.create", catch_up=False)
def create_plan(app: App, *, project: str, title: str, steps: tuple[str, ...] = (), description: str = "") -> Plan:
    return plans.create(app, projects.ensure(app, project).id, title, description, list(steps))


@operation("plan.list", catch_up=False)
def list_plans(app: App, *, project: str, status: PlanStatus | Literal["all"] = "active") -> Plans:
    project_id = projects.require(app, project).id
    with app.store.read() as db:
        return Plans(planning.plans(db, project_id, None if status == "all" else status))


@operation("plan.get", catch_up=False)
def get_plan(app: App, *, project: str, id: Count) -> Plan:
    project_id = projects.require(app, project).id
    with app.store.read() as db:
        return plans.get(db, project_id, id)


@operation("plan.update_step", catch_up=False)
def update_step(
    app: App,
    *,
    project: str,
    id: Count,
    step: Count,
    status: StepStatus | None = None,
    note: str | None = None,
    text: str | None = None,
) -> Plan:
    return plans.update_step(app, projects.require(app, project).id, id, step, status=status, note=note, text=text)


@operation("plan.close", catch_up=False)
def close_plan(
    app: App, *, project: str, id: Count, status: Literal["done", "abandoned"] | None = None, outcome: str = ""
) -> Plan:
    return plans.close(app, projects.require(app, project).id, id, status, outcome)
