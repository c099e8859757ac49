"""Plans: numbered steps that one session starts and another finishes. None is ever deleted."""

from echokeep.api.planning import FINISHED, Plan, PlanStatus, Step, StepStatus
from echokeep.base.errors import EchokeepError, usage_error
from echokeep.features.planning import sql, validation
from echokeep.memory.context import Context
from echokeep.store.db import Db

MAX_STEPS = 200


def get(db: Db, project_id: int, plan_id: int) -> Plan:
    if plan := sql.plan(db, project_id, plan_id):
        return plan
    raise EchokeepError("PLAN_UNKNOWN", f"this project has no plan {plan_id}", fix="See `echokeep plan list --all`.")


def _active(db: Db, project_id: int, plan_id: int) -> Plan:
    plan = get(db, project_id, plan_id)
    if plan.status != "active":
        raise EchokeepError(
            "PLAN_CLOSED", f"plan {plan_id} is closed as {plan.status}", fix="Create a new plan for what is left."
        )
    return plan


def _check_length(steps: int) -> None:
    if steps > MAX_STEPS:
        raise usage_error(f"a plan has at most {MAX_STEPS} steps", fix="Split it into several plans.")


def worded(steps: list[str]) -> list[str]:
    _check_length(len(steps))
    return [validation.line(text, f"text of step {number}") for number, text in enumerate(steps, 1)]


def create(ctx: Context, project_id: int, title: str, description: str, steps: list[str]) -> Plan:
    return add(
        ctx, project_id, validation.line(title, "title"), validation.passage(description, "description"), worded(steps)
    )


def add(ctx: Context, project_id: int, title: str, description: str, steps: list[str]) -> Plan:
    """`create`, for text that has been through `wording`."""
    with ctx.store.write() as db:
        plan_id = sql.add_plan(db, project_id, title, description, at=ctx.timestamp())
        new = [Step(number, text, "pending", "") for number, text in enumerate(steps, 1)]
        sql.put_steps(db, plan_id, new, at=ctx.timestamp())
        return get(db, project_id, plan_id)


def update_step(
    ctx: Context,
    project_id: int,
    plan_id: int,
    number: int,
    *,
    status: StepStatus | None,
    note: str | None,
    text: str | None,
) -> Plan:
    """What is None stays as it is. The number after the last, with a text, adds a step."""
    if (status, note, text) == (None, None, None):
        raise usage_error("nothing to change", fix="Give a status, a note or a text.")
    with ctx.store.write() as db:
        steps = _active(db, project_id, plan_id).steps
        if number == len(steps) + 1 and text is not None:
            _check_length(number)
            steps.append(Step(number, "", "pending", ""))
        if number > len(steps):
            raise EchokeepError(
                "STEP_UNKNOWN",
                f"plan {plan_id} has {len(steps)} step(s)",
                fix=f"Name one of them, or add step {len(steps) + 1} by giving its text.",
            )
        old = steps[number - 1]
        new = Step(
            number,
            old.text if text is None else validation.line(text, "text of the step"),
            status or old.status,
            old.note if note is None else validation.passage(note, "note"),
        )
        sql.put_steps(db, plan_id, [new], at=ctx.timestamp())
        return get(db, project_id, plan_id)


def close(ctx: Context, project_id: int, plan_id: int, status: PlanStatus | None, outcome: str) -> Plan:
    """With no status, the plan is done if every step is finished, and else abandoned."""
    outcome = validation.passage(outcome, "outcome")
    with ctx.store.write() as db:
        complete = all(step.status in FINISHED for step in _active(db, project_id, plan_id).steps)
        sql.close_plan(db, plan_id, status or ("done" if complete else "abandoned"), outcome, at=ctx.timestamp())
        return get(db, project_id, plan_id)
