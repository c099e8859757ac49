"""flame declare, outcome, score, stats and protocol."""

import sys
from typing import Annotated, Literal, cast

import typer

from daemon.cli.frame import INTEGRATIONS, ProjectOption, command, group, read_stdin, send, where
from daemon.cli.output import emit, say, table
from echokeep.api.flame import (
    Declare,
    Declared,
    Figures,
    Outcome,
    Outcomes,
    RecordOutcome,
    Role,
    ScoreReport,
    ShowChecklist,
    ShowStats,
    Stats,
)
from echokeep.base.errors import usage_error

app = typer.Typer()
flame_commands = group(app, "flame", INTEGRATIONS, "Inner Flame: check a task's assumptions and score its report.")

Team = Annotated[str, typer.Option("--team", envvar="ECHOKEEP_TEAM", help="The team's name.")]
_TASK = typer.Option("--task", metavar="ID", envvar="ECHOKEEP_TASK", help="The task's id.")
RoleOption = Annotated[str | None, typer.Option(help="worker, fixer, reviewer, researcher, forger or aggregator.")]
_FIGURES = ("Scores", "Tasks", "Ok", "Mean", "Passed", "Partial", "Failed")


def _print_declared(reply: Declared) -> None:
    say(f"Task {reply.task} may write. Its assumptions:")
    for one in reply.assumptions:
        say(f"{one.number}. {one.assumption}")
    if reply.warning:
        say(f"\n{reply.warning}")


@command(flame_commands, "declare")
def declare(team: Team, task: Annotated[str, _TASK], project: ProjectOption = None) -> None:
    """Declare a task's assumptions, as a YAML list on stdin, so that it may write."""
    if sys.stdin.isatty():
        raise usage_error("the assumptions come on stdin", fix="Pipe in a YAML list; see `echokeep flame protocol`.")
    text = read_stdin()
    emit(send(Declare(project=where(project), team=team, task=task, assumptions=text)), _print_declared)


def _print_outcomes(reply: Outcomes) -> None:
    if reply.assumptions or not reply.completed:
        rows = ((one.number, one.outcome, one.assumption, one.note) for one in reply.assumptions)
        table(("N", "Outcome", "Assumption", "Note"), rows, empty="The task has declared no assumptions.")
    if reply.completed:
        say(f"The task is complete, and its assumptions are in {reply.path}.")


@command(flame_commands, "outcome")
def outcome(
    team: Team,
    task: Annotated[str, _TASK],
    number: Annotated[int | None, typer.Argument(help="The assumption's number; without it, list them.")] = None,
    result: Annotated[str | None, typer.Argument(help="held, violated or unverified.")] = None,
    note: Annotated[str | None, typer.Option(help="What you found.")] = None,
    complete: Annotated[
        bool, typer.Option("--complete", help="Write the assumptions to the echoes now, as the completion hook does.")
    ] = False,
    project: ProjectOption = None,
) -> None:
    """Record whether an assumption held."""
    request = RecordOutcome(
        project=where(project),
        team=team,
        task=task,
        number=number,
        outcome=cast(Outcome | None, result),
        note=note,
        complete=complete,
    )
    emit(send(request), _print_outcomes)


@command(flame_commands, "score")
def score(
    report: Annotated[str, typer.Argument(help="A Markdown file with a summary, a self-review log and a seal.")],
    team: Team,
    task: Annotated[str | None, _TASK] = None,
    criteria: Annotated[str | None, typer.Option(metavar="FILE", help="The acceptance criteria.")] = None,
    role: RoleOption = None,
    files_changed: Annotated[int | None, typer.Option(help="For the elegance rule; by default from git.")] = None,
    lines_added: Annotated[int | None, typer.Option(help="For the elegance rule; by default from git.")] = None,
    project: ProjectOption = None,
) -> None:
    """Check a report's evidence and give its completeness score. Exits 1 if it would block completion."""
    reply = send(
        ScoreReport(
            project=where(project),
            report=where(report),
            team=team,
            task=task,
            criteria=criteria and where(criteria),
            role=cast(Role | None, role),
            files_changed=files_changed,
            lines_added=lines_added,
        )
    )
    emit(reply, reply.text)
    if not reply.ok:
        raise typer.Exit(1)


def _figures(of: Figures) -> tuple[object, ...]:
    return of.scores, of.tasks, of.ok, of.mean, of.passed, of.partial, of.failed


def _print_stats(reply: Stats) -> None:
    rows = ((team.team, *_figures(team), team.held, team.violated, team.unverified) for team in reply.teams)
    table(("Team", *_FIGURES, "Held", "Violated", "Unverified"), rows, empty="Nothing has been declared or scored.")
    if reply.periods:
        say()
        table(("Period", *_FIGURES), ((period.period, *_figures(period)) for period in reply.periods))


@command(flame_commands, "stats")
def stats(
    team: Annotated[str | None, typer.Option(help="Only this team.")] = None,
    since: Annotated[str | None, typer.Option(metavar="DATE", help="Only from this day on.")] = None,
    by: Annotated[
        Literal["day", "week", "month"], typer.Option(case_sensitive=False, help="The length of a period.")
    ] = "day",
    project: ProjectOption = None,
) -> None:
    """Show the project's scores and outcomes by team, and its scores over time."""
    emit(send(ShowStats(project=where(project), team=team, since=since, by=by)), _print_stats)


@command(flame_commands, "protocol")
def protocol(role: RoleOption = None) -> None:
    """Print the checklist and the report's format, for an agent's prompt."""
    reply = send(ShowChecklist(role=cast(Role | None, role)))
    emit(reply, reply.text)
