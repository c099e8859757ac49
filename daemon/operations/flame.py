"""Inner Flame: declaring, outcomes, scores and their statistics."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from pydantic import BeforeValidator, NonNegativeInt

from daemon.app import App
from daemon.dispatch import operation
from echokeep.api.fields import Since
from echokeep.base.checkouts import enclosing_root
from echokeep.base.errors import usage_error
from echokeep.features.flame import assumptions as keeping
from echokeep.features.flame import declaration, protocol, resemblance, scoring, tasks
from echokeep.features.flame import sql as flame
from echokeep.features.flame.declaration import Assumption, Outcome
from echokeep.features.flame.protocol import Role
from echokeep.features.flame.resemblance import Resemblance
from echokeep.features.flame.score import Score, Size
from echokeep.features.flame.settings import FlameSettings
from echokeep.features.flame.sql import Figures, Period
from echokeep.features.flame.tasks import Task
from echokeep.memory import projects
from echokeep.sources.echoes.indexing import KIND
from echokeep.store.projects import Project

AnyCaseOutcome = Annotated[Outcome, BeforeValidator(lambda value: str(value).upper())]
AnyCaseRole = Annotated[Role, BeforeValidator(lambda value: str(value).lower())]


def checkout_around(app: App, folder: str) -> Path:
    start = Path(folder).resolve()
    project = projects.find(app, start)
    return enclosing_root(start, lambda each: bool(project and each in project.checkouts)) or start


def locate(app: App, folder: str, team: str, task: str) -> Task:
    return Task.locate(tasks.bases(Path(folder)), team, task, default=checkout_around(app, folder))


@dataclass
class Declared:
    ok: bool
    team: str
    task: str
    assumptions: list[Assumption]
    resembles: list[Resemblance]
    warning: str


def open_gate(app: App, folder: str, task: Task, declared: list[Assumption], *, model_wait: float) -> Declared:
    project = projects.ensure(app, folder)
    declared = keeping.declare(app, project, task, declared, checkout_around(app, folder))
    if os.path.exists(echoes := keeping.echo_file(project)):
        app.index_now(KIND, echoes, project.id)
    found = resemblance.resembling(app, project.id, declared, model_wait=model_wait)
    return Declared(True, task.team, task.id, declared, found, resemblance.warning(found))


def finish(app: App, project: Project, task: Task) -> int:
    if written := keeping.keep(app, project, task):
        app.index_now(KIND, keeping.echo_file(project), project.id)
    task.mark(task.accepted_marker)
    return written


@operation("flame.declare")
def declare(app: App, *, project: str, team: str, task: str, assumptions: str | list[object]) -> Declared:
    return open_gate(app, project, locate(app, project, team, task), declaration.parse(assumptions), model_wait=5)


@dataclass
class Outcomes:
    team: str
    task: str
    assumptions: list[Assumption]
    completed: bool
    written: int
    path: Path


@operation("flame.outcome", catch_up=False)
def record_outcome(
    app: App,
    *,
    project: str,
    team: str,
    task: str,
    number: int | None = None,
    outcome: AnyCaseOutcome | None = None,
    note: str | None = None,
    complete: bool = False,
) -> Outcomes:
    if (number is None) != (outcome is None) or (note and number is None):
        raise usage_error("an outcome needs an assumption's number and a result", fix="Give both, as in `2 violated`.")
    located, found = locate(app, project, team, task), projects.ensure(app, project)
    if number is not None and outcome:
        keeping.record(app, found, located, number, outcome, note)
    declared = keeping.current(app, found, located)
    written = finish(app, found, located) if complete and declared else 0
    return Outcomes(team, task, declared, keeping.is_kept(app, found, located), written, keeping.echo_file(found))


@operation("flame.score", catch_up=False)
def score(
    app: App,
    *,
    project: str,
    report: str,
    team: str,
    task: str | None = None,
    criteria: str | None = None,
    role: AnyCaseRole | None = None,
    files_changed: NonNegativeInt | None = None,
    lines_added: NonNegativeInt | None = None,
) -> Score:
    if not tasks.is_gated(tasks.checked(team, "team"), app.settings.of(FlameSettings).teams):
        return scoring.unscored(app, team, Path(project, report))
    submission = scoring.Submission(
        checkout=checkout_around(app, project),
        team=team,
        task=locate(app, project, team, task) if task else None,
        reports=[Path(project, report)],
        criteria=Path(project, criteria) if criteria else None,
        role=role,
        size=Size(files_changed, lines_added),
    )
    return scoring.submit(app, projects.ensure(app, project), submission)


@dataclass(kw_only=True)
class TeamFigures(Figures):
    team: str
    held: int
    violated: int
    unverified: int


@dataclass(kw_only=True)
class PeriodFigures(Figures):
    period: str


@dataclass
class Stats:
    teams: list[TeamFigures]
    periods: list[PeriodFigures]


@operation("flame.stats", catch_up=False)
def stats(app: App, *, project: str, team: str | None = None, since: Since | None = None, by: Period = "day") -> Stats:
    which = flame.Selection(projects.require(app, project).id, team, since)
    with app.store.read() as db:
        scores, periods, outcomes = flame.figures(db, which), flame.figures(db, which, by), flame.outcomes(db, which)
    teams = []
    for name in sorted({*scores, *outcomes}):
        held, violated, unverified = outcomes.get(name, (0, 0, 0))
        figures = vars(scores.get(name, Figures()))
        teams.append(TeamFigures(**figures, team=name, held=held, violated=violated, unverified=unverified))
    return Stats(teams, [PeriodFigures(**vars(figures), period=period) for period, figures in periods.items()])


@dataclass
class Checklist:
    role: Role | None
    text: str


@operation("flame.protocol", catch_up=False)
def checklist(app: App, *, role: AnyCaseRole | None = None) -> Checklist:
    return Checklist(role, protocol.checklist(role, app.settings.of(FlameSettings)))
