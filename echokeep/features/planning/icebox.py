"""Ideas that are put off for later. None is ever deleted."""

from dataclasses import replace

from echokeep.api.planning import Idea, IdeaStatus, Plan, Priority
from echokeep.base.errors import EchokeepError, usage_error
from echokeep.features.planning import plans, sql, validation
from echokeep.memory.context import Context
from echokeep.store.db import Db


def _get(db: Db, project_id: int, idea_id: int) -> Idea:
    if idea := sql.idea(db, project_id, idea_id):
        return idea
    raise EchokeepError("IDEA_UNKNOWN", f"this project has no idea {idea_id}", fix="See `echokeep icebox list --all`.")


def _refuse_promoted(idea: Idea) -> None:
    if idea.plan:
        raise EchokeepError(
            "IDEA_PROMOTED",
            f"idea {idea.id} has become plan {idea.plan}",
            fix=f"Go on with `echokeep plan get {idea.plan}`.",
        )


def add(ctx: Context, project_id: int, title: str, description: str, priority: Priority) -> Idea:
    """An open idea with the same title and description is returned instead of being added twice."""
    title, description = validation.line(title, "title"), validation.passage(description, "description")
    with ctx.store.write() as db:
        idea_id = sql.open_twin(db, project_id, title, description) or sql.add_idea(
            db, project_id, title, description, priority, at=ctx.timestamp()
        )
        return _get(db, project_id, idea_id)


def update(
    ctx: Context,
    project_id: int,
    idea_id: int,
    *,
    title: str | None,
    description: str | None,
    priority: Priority | None,
    status: IdeaStatus | None,
) -> Idea:
    """What is None stays as it is."""
    if (title, description, priority, status) == (None, None, None, None):
        raise usage_error("nothing to change", fix="Give a title, a description, a priority or a status.")
    with ctx.store.write() as db:
        old = _get(db, project_id, idea_id)
        if status:
            _refuse_promoted(old)
        new = replace(
            old,
            title=old.title if title is None else validation.line(title, "title"),
            description=old.description if description is None else validation.passage(description, "description"),
            priority=priority or old.priority,
            status=status or old.status,
            updated_at=ctx.timestamp(),
        )
        sql.put_idea(db, new)
    return new


def promote(ctx: Context, project_id: int, idea_id: int, steps: list[str]) -> Plan:
    """Make a plan of an idea. With no steps, the idea itself is the only one."""
    with ctx.store.write() as db:
        idea = _get(db, project_id, idea_id)
        _refuse_promoted(idea)
        plan = plans.add(ctx, project_id, idea.title, idea.description, plans.worded(steps) or [idea.title])
        sql.put_idea(db, replace(idea, status="promoted", plan=plan.id, updated_at=ctx.timestamp()))
    return plan
