"""The icebox and plans."""

from dataclasses import dataclass
from typing import Literal

from echokeep.api.fields import Count
from echokeep.api.messages import Request

Priority = Literal["high", "medium", "low"]
IdeaStatus = Literal["open", "promoted", "done", "dropped"]
PlanStatus = Literal["active", "done", "abandoned"]
StepStatus = Literal["pending", "in_progress", "blocked", "done", "skipped"]

FINISHED: tuple[StepStatus, ...] = ("done", "skipped")


@dataclass(frozen=True)
class Idea:
    id: int
    title: str
    description: str
    priority: Priority
    status: IdeaStatus
    plan: int | None  # the plan that it was promoted to
    created_at: str
    updated_at: str


@dataclass(frozen=True)
class Step:
    number: int
    text: str
    status: StepStatus
    note: str


@dataclass(frozen=True)
class Plan:
    id: int
    title: str
    description: str
    status: PlanStatus
    outcome: str
    created_at: str
    updated_at: str
    steps: list[Step]
    steps_finished: int
    next_step: int | None  # the step in progress, else the first that is pending


@dataclass
class Ideas:
    ideas: list[Idea]


@dataclass
class Plans:
    plans: list[Plan]


class AddIdea(Request[Idea], operation="icebox.add"):
    project: str
    title: str
    description: str = ""
    priority: Priority = "medium"


class ListIdeas(Request[Ideas], operation="icebox.list"):
    project: str
    status: IdeaStatus | Literal["all"] = "open"


class UpdateIdea(Request[Idea], operation="icebox.update"):
    project: str
    id: Count
    title: str | None = None
    description: str | None = None
    priority: Priority | None = None
    status: Literal["open", "done", "dropped"] | None = None


class PromoteIdea(Request[Plan], operation="icebox.promote"):
    project: str
    id: Count
    steps: tuple[str, ...] = ()


class CreatePlan(Request[Plan], operation="plan.create"):
    project: str
    title: str
    steps: tuple[str, ...] = ()
    description: str = ""


class ListPlans(Request[Plans], operation="plan.list"):
    project: str
    status: PlanStatus | Literal["all"] = "active"


class GetPlan(Request[Plan], operation="plan.get"):
    project: str
    id: Count


class UpdateStep(Request[Plan], operation="plan.update_step"):
    project: str
    id: Count
    step: Count
    status: StepStatus | None = None
    note: str | None = None
    text: str | None = None


class ClosePlan(Request[Plan], operation="plan.close"):
    project: str
    id: Count
    status: Literal["done", "abandoned"] | None = None
    outcome: str = ""
