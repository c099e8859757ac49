"""Inner Flame: declaring, outcomes, scores and their statistics."""

import os
from pathlib import Path

from daemon.app import App
from daemon.dispatch import operation
from echokeep.api.flame import (
    Assumption,
    Checklist,
    Declare,
    Declared,
    Figures,
    Outcomes,
    PeriodFigures,
    RecordOutcome,
    Score,
    ScoreReport,
    ShowChecklist,
    ShowStats,
    Stats,
    TeamFigures,
)
from echokeep.base.checkouts import enclosing_root
from echokeep.base.errors import usage_error
from echokeep.features.flame import assumptions as keeping
from echokeep.features.flame import declaration, protocol, resemblance, scoring, tasks
from echokeep.features.flame import sql as flame
from echokeep.features.flame.score import Size
from echokeep.features.flame.settings import FlameSettings
from echokeep.features.flame.tasks import Task
from echokeep.memory import projects
from echokeep.sources.echoes.indexing import KIND
from echokeep.store.projects import Project


def checkout_around(app: App, folder: str) -> Path:
    start = Path(folder).resolve()
    project = projects.find(app, start)
    return enclosing_root(start, lambda each: bool(project and each in project.checkouts)) or start


def locate(app: App, folder: str, team: str, task: str) -> Task:
    return Task.locate(tasks.bases(Path(folder)), team, task, default=checkout_around(app, folder))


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


@operation()
def declare(app: App, request: Declare) -> Declared:
    task = locate(app, request.project, request.team, request.task)
    return open_gate(app, request.project, task, declaration.parse(request.assumptions), model_wait=5)


@operation(catch_up=False)
def record_outcome(app: App, request: RecordOutcome) -> Outcomes:
    if (request.number is None) != (request.outcome is None) or (request.note and request.number is None):
        raise usage_error("an outcome needs an assumption's number and a result", fix="Give both, as in `2 violated`.")
    located, found = locate(app, request.project, request.team, request.task), projects.ensure(app, request.project)
    if request.number is not None and request.outcome:
        keeping.record(app, found, located, request.number, request.outcome, request.note)
    declared = keeping.current(app, found, located)
    written = finish(app, found, located) if request.complete and declared else 0
    completed = keeping.is_kept(app, found, located)
    return Outcomes(request.team, request.task, declared, completed, written, str(keeping.echo_file(found)))


@operation(catch_up=False)
def score(app: App, request: ScoreReport) -> Score:
    if not tasks.is_gated(tasks.checked(request.team, "team"), app.settings.of(FlameSettings).teams):
        return scoring.unscored(app, request.team, Path(request.project, request.report))
    submission = scoring.Submission(
        checkout=checkout_around(app, request.project),
        team=request.team,
        task=locate(app, request.project, request.team, request.task) if request.task else None,
        reports=[Path(request.project, request.report)],
        criteria=Path(request.project, request.criteria) if request.criteria else None,
        role=request.role,
        size=Size(request.files_changed, request.lines_added),
    )
    return scoring.submit(app, projects.ensure(app, request.project), submission)


@operation(catch_up=False)
def stats(app: App, request: ShowStats) -> Stats:
    which = flame.Selection(projects.require(app, request.project).id, request.team, request.since)
    with app.store.read() as db:
        scores, periods = flame.figures(db, which), flame.figures(db, which, request.by)
        outcomes = flame.outcomes(db, which)
    teams = []
    for name in sorted({*scores, *outcomes}):
        held, violated, unverified = outcomes.get(name, (0, 0, 0))
        figures = vars(scores.get(name, Figures()))
        teams.append(TeamFigures(**figures, team=name, held=held, violated=violated, unverified=unverified))
    return Stats(teams, [PeriodFigures(**vars(figures), period=period) for period, figures in periods.items()])


@operation(catch_up=False)
def checklist(app: App, request: ShowChecklist) -> Checklist:
    return Checklist(request.role, protocol.checklist(request.role, app.settings.of(FlameSettings)))
