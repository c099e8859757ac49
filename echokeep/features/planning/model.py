"""The words of planning."""

from dataclasses import dataclass
from typing import Literal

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
