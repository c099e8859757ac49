"""Running a job's work on one project after another, so that a failure in one never stops the next."""

from collections.abc import Callable
from typing import TypeVar

from echokeep.base.errors import explain
from echokeep.base.findings import Finding
from echokeep.memory.context import Context
from echokeep.memory.projects import is_available
from echokeep.model.propose import clean
from echokeep.store import findings
from echokeep.store.projects import Project

Result = TypeVar("Result")


def each_project(
    ctx: Context, job: str, projects: list[Project], work: Callable[[Project], Result], *, dry_run: bool
) -> tuple[list[Result], int]:
    """The results, and how many projects failed. Each failure is a finding until a later round succeeds."""
    results, failures = attempt_each(ctx, job, projects, work)
    if not (dry_run or ctx.stopping.is_set()):
        with ctx.store.write(durable=False) as db:
            findings.replace(db, f"job:{job}:projects", failures)
    return results, len(failures)


def attempt_each(
    ctx: Context, job: str, projects: list[Project], work: Callable[[Project], Result]
) -> tuple[list[Result], list[Finding]]:
    results: list[Result] = []
    failures: list[Finding] = []
    for project in filter(is_available, projects):
        if ctx.stopping.is_set():
            break
        try:
            results.append(work(project))
        except Exception as error:
            problem = explain(error)
            message = clean(f"the job `{job}` failed here: {problem.message}")
            failures.append(Finding(problem.code, "warning", str(project.path), message, problem.fix))
    return results, failures
