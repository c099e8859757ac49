"""icebox and plan."""

from typing import Annotated, Literal

import typer

from daemon.cli.frame import FIND, ProjectOption, command, group, send, where
from daemon.cli.output import emit, say, table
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
    Priority,
    PromoteIdea,
    StepStatus,
    UpdateIdea,
    UpdateStep,
)

app = typer.Typer()
icebox_commands = group(app, "icebox", FIND, "Keep ideas that are put off for later.")
plan_commands = group(app, "plan", FIND, "Keep plans that outlive a session.")

IdeaId = Annotated[int, typer.Argument(metavar="ID", help="See `icebox list`.")]
PlanId = Annotated[int, typer.Argument(metavar="ID", help="See `plan list`.")]
Title = Annotated[str, typer.Argument(help="One line.")]
Description = Annotated[str | None, typer.Option(help="What it is about, and why.")]
PriorityOption = Annotated[Priority | None, typer.Option(case_sensitive=False, help="At first, medium.")]
Steps = Annotated[list[str] | None, typer.Option("--step", metavar="TEXT", help="A step; give it once for each.")]
All = Annotated[bool, typer.Option("--all", help="Include the closed ones.")]


def _print_idea(idea: Idea) -> None:
    say(f"Idea {idea.id} ({idea.status}, {idea.priority}): {idea.title}")


def _print_ideas(reply: Ideas) -> None:
    rows = ((i.id, i.priority, f"plan {i.plan}" if i.plan else i.status, i.title, i.description) for i in reply.ideas)
    table(("Id", "Priority", "Status", "Title", "Description"), rows, empty="The icebox is empty.")


def _print_plan(plan: Plan) -> None:
    say(f"Plan {plan.id} ({plan.status}): {plan.title}", bold=True)
    if plan.description:
        say(plan.description)
    rows = ((step.number, step.status, step.text, step.note) for step in plan.steps)
    table(("Step", "Status", "Text", "Note"), rows, empty="No steps yet.")
    if plan.outcome:
        say(f"Outcome: {plan.outcome}")


def _print_plans(reply: Plans) -> None:
    rows = ((p.id, p.status, f"{p.steps_finished}/{len(p.steps)}", p.updated_at[:10], p.title) for p in reply.plans)
    table(("Id", "Status", "Steps", "Date", "Title"), rows, empty="No plans.")


@command(icebox_commands, "add")
def add_idea(
    title: Title, description: Description = None, priority: PriorityOption = None, project: ProjectOption = None
) -> None:
    """Put an idea in the icebox."""
    reply = send(
        AddIdea(project=where(project), title=title, description=description or "", priority=priority or "medium")
    )
    emit(reply, _print_idea)


@command(icebox_commands, "list")
def list_ideas(everything: All = False, project: ProjectOption = None) -> None:
    """List the open ideas, the most urgent first."""
    emit(send(ListIdeas(project=where(project), status="all" if everything else "open")), _print_ideas)


@command(icebox_commands, "update")
def update_idea(
    idea: IdeaId,
    title: Annotated[str | None, typer.Option(help="A new title.")] = None,
    description: Description = None,
    priority: PriorityOption = None,
    status: Annotated[
        Literal["open", "done", "dropped"] | None, typer.Option(case_sensitive=False, help="Close or reopen it.")
    ] = None,
    project: ProjectOption = None,
) -> None:
    """Change an idea, or mark it done or dropped."""
    request = UpdateIdea(
        project=where(project), id=idea, title=title, description=description, priority=priority, status=status
    )
    emit(send(request), _print_idea)


@command(icebox_commands, "promote")
def promote_idea(idea: IdeaId, steps: Steps = None, project: ProjectOption = None) -> None:
    """Make a plan of an idea."""
    emit(send(PromoteIdea(project=where(project), id=idea, steps=tuple(steps or ()))), _print_plan)


@command(plan_commands, "create")
def create_plan(
    title: Title, steps: Steps = None, description: Description = None, project: ProjectOption = None
) -> None:
    """Start a plan."""
    emit(
        send(CreatePlan(project=where(project), title=title, steps=tuple(steps or ()), description=description or "")),
        _print_plan,
    )


@command(plan_commands, "list")
def list_plans(everything: All = False, project: ProjectOption = None) -> None:
    """List the active plans, the one last worked on first."""
    emit(send(ListPlans(project=where(project), status="all" if everything else "active")), _print_plans)


@command(plan_commands, "get")
def get_plan(plan: PlanId, project: ProjectOption = None) -> None:
    """Show a plan with its steps."""
    emit(send(GetPlan(project=where(project), id=plan)), _print_plan)


@command(plan_commands, "step")
def update_step(
    plan: PlanId,
    step: Annotated[int, typer.Argument(help="Its number. The one after the last, with --text, adds a step.")],
    status: Annotated[StepStatus | None, typer.Option(case_sensitive=False, help="Where the step stands.")] = None,
    note: Annotated[str | None, typer.Option(help="What the next session should know about it.")] = None,
    text: Annotated[str | None, typer.Option(help="What is to be done.")] = None,
    project: ProjectOption = None,
) -> None:
    """Update a step, or add one."""
    reply = send(UpdateStep(project=where(project), id=plan, step=step, status=status, note=note, text=text))
    emit(reply, _print_plan)


@command(plan_commands, "close")
def close_plan(
    plan: PlanId,
    status: Annotated[
        Literal["done", "abandoned"] | None,
        typer.Option(case_sensitive=False, help="By default done if every step is done or skipped, else abandoned."),
    ] = None,
    outcome: Annotated[str | None, typer.Option(help="What came of it.")] = None,
    project: ProjectOption = None,
) -> None:
    """Close a plan. It stays readable."""
    emit(send(ClosePlan(project=where(project), id=plan, status=status, outcome=outcome or "")), _print_plan)
