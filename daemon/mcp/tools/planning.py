"""The icebox and plan tools, which the setting `mcp.planning_tools` hides."""

from typing import Literal

from daemon.mcp.link import Reply, relay, served
from daemon.mcp.tool import reading, writing
from echokeep.api.planning import (
    AddIdea,
    ClosePlan,
    CreatePlan,
    GetPlan,
    IdeaStatus,
    ListIdeas,
    ListPlans,
    PlanStatus,
    Priority,
    PromoteIdea,
    StepStatus,
    UpdateIdea,
    UpdateStep,
)


def icebox_add(title: str, description: str = "", priority: Priority = "medium") -> Reply:
    """Put off an idea that is worth having but is not part of the task at hand."""
    return relay(AddIdea(project=served.project, title=title, description=description, priority=priority))


def icebox_list(status: IdeaStatus | Literal["all"] = "open") -> Reply:
    """List this project's deferred ideas, the most urgent first."""
    return relay(ListIdeas(project=served.project, status=status))


def icebox_update(
    id: int,
    title: str | None = None,
    description: str | None = None,
    priority: Priority | None = None,
    status: Literal["open", "done", "dropped"] | None = None,
) -> Reply:
    """Change an idea, or mark it done or dropped. What you leave out stays as it is."""
    return relay(
        UpdateIdea(
            project=served.project, id=id, title=title, description=description, priority=priority, status=status
        )
    )


def icebox_promote(id: int, steps: list[str] | None = None) -> Reply:
    """Make a plan of an idea, and return the plan. With no steps, the idea itself is the only one."""
    return relay(PromoteIdea(project=served.project, id=id, steps=tuple(steps or ())))


def plan_create(title: str, steps: list[str], description: str = "") -> Reply:
    """Start a plan that later sessions can pick up. Each step is one line; they are numbered from 1."""
    return relay(CreatePlan(project=served.project, title=title, steps=tuple(steps), description=description))


def plan_list(status: PlanStatus | Literal["all"] = "active") -> Reply:
    """List this project's plans with their steps, the one last worked on first."""
    return relay(ListPlans(project=served.project, status=status))


def plan_get(id: int) -> Reply:
    """Read one plan. `next_step` is the number of the step to go on with."""
    return relay(GetPlan(project=served.project, id=id))


def plan_update_step(
    id: int, step: int, status: StepStatus | None = None, note: str | None = None, text: str | None = None
) -> Reply:
    """Set a step's status, note or text in plan `id`. The number after the last step, with a text, adds one."""
    return relay(UpdateStep(project=served.project, id=id, step=step, status=status, note=note, text=text))


def plan_close(id: int, status: Literal["done", "abandoned"] | None = None, outcome: str = "") -> Reply:
    """Close a plan for good. With no status it is done if every step is done or skipped, and else abandoned."""
    return relay(ClosePlan(project=served.project, id=id, status=status, outcome=outcome))


TOOLS = (
    *reading("plans", icebox_list, plan_list, plan_get),
    *writing("plans", icebox_add, icebox_update, icebox_promote, plan_create, plan_update_step, plan_close),
)
