"""The icebox and plans. They live in the store only, so no file needs catching up on."""

from daemon.app import App
from daemon.dispatch import operation
from echokeep.api.planning import (
    AddIdea,
    ClosePlan,
    CreatePlan,
    GetPlan,
    Idea,
    Ideas,
    ListIdeas,
    ListPlans,
    Plan,
    Plans,
    PromoteIdea,
    UpdateIdea,
    UpdateStep,
)
from echokeep.features.planning import icebox, plans
from echokeep.features.planning import sql as planning
from echokeep.memory import projects


@operation(catch_up=False)
def add_idea(app: App, request: AddIdea) -> Idea:
    return icebox.add(
        app, projects.ensure(app, request.project).id, request.title, request.description, request.priority
    )


@operation(catch_up=False)
def list_ideas(app: App, request: ListIdeas) -> Ideas:
    project_id = projects.require(app, request.project).id
    with app.store.read() as db:
        return Ideas(planning.ideas(db, project_id, None if request.status == "all" else request.status))


@operation(catch_up=False)
def update_idea(app: App, request: UpdateIdea) -> Idea:
    project_id = projects.require(app, request.project).id
    return icebox.update(
        app,
        project_id,
        request.id,
        title=request.title,
        description=request.description,
        priority=request.priority,
        status=request.status,
    )


@operation(catch_up=False)
def promote_idea(app: App, request: PromoteIdea) -> Plan:
    return icebox.promote(app, projects.require(app, request.project).id, request.id, list(request.steps))


@operation(catch_up=False)
def create_plan(app: App, request: CreatePlan) -> Plan:
    return plans.create(
        app, projects.ensure(app, request.project).id, request.title, request.description, list(request.steps)
    )


@operation(catch_up=False)
def list_plans(app: App, request: ListPlans) -> Plans:
    project_id = projects.require(app, request.project).id
    with app.store.read() as db:
        return Plans(planning.plans(db, project_id, None if request.status == "all" else request.status))


@operation(catch_up=False)
def get_plan(app: App, request: GetPlan) -> Plan:
    project_id = projects.require(app, request.project).id
    with app.store.read() as db:
        return plans.get(db, project_id, request.id)


@operation(catch_up=False)
def update_step(app: App, request: UpdateStep) -> Plan:
    return plans.update_step(
        app,
        projects.require(app, request.project).id,
        request.id,
        request.step,
        status=request.status,
        note=request.note,
        text=request.text,
    )


@operation(catch_up=False)
def close_plan(app: App, request: ClosePlan) -> Plan:
    return plans.close(app, projects.require(app, request.project).id, request.id, request.status, request.outcome)
