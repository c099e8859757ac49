"""History."""

import time

from daemon.app import App
from daemon.dispatch import operation
from echokeep.api.history import (
    GetHistoryStatus,
    HistoryStatus,
    ListPastSessions,
    Matches,
    PastSessions,
    SearchHistory,
    ShownSession,
    ShowPastSession,
    TurnHistoryOff,
    TurnHistoryOn,
)
from echokeep.features.history import erasing, failures, reading, search
from echokeep.features.history.settings import HistorySettings
from echokeep.features.history.sql import finding, switches
from echokeep.memory import projects
from echokeep.store.projects import Project

_PROGRESS_SECONDS = 0.25


def _unread(app: App) -> int:
    with app.store.read() as db:
        return sum(reading.unread_bytes(db, hint) for hint in reading.waiting(db))


def _read_transcripts(app: App) -> None:
    total, reported = 0, 0.0

    def report() -> None:
        nonlocal total, reported
        if time.monotonic() - reported > _PROGRESS_SECONDS:
            total, reported = max(total, unread := _unread(app)), time.monotonic()
            app.progress("Reading transcripts", total - unread, total)

    app.catch_up_background(report)


def _current(app: App, folder: str) -> Project:
    """The project around a folder. With no daemon to have done it, its transcripts are read first."""
    project = projects.require(app, folder)
    if not app.running:
        _read_transcripts(app)
    return project


def _status(app: App, project: Project) -> HistoryStatus:
    with app.store.read() as db:
        on, totals = project.id in switches.enabled(db), finding.totals(db, project.id)
    return HistoryStatus(str(project.path), on, *totals, app.settings.of(HistorySettings).keep_days, _unread(app))


@operation(catch_up=False)
def history_status(app: App, request: GetHistoryStatus) -> HistoryStatus:
    return _status(app, projects.require(app, request.project))


@operation(catch_up=False)
def turn_on(app: App, request: TurnHistoryOn) -> HistoryStatus:
    project = projects.ensure(app, request.project)
    with app.store.write() as db:
        switches.switch(db, project.id, on=True)
        reading.look_again(app, db)
        db.after_commit(app.replan_watches)
    if request.wait:
        _read_transcripts(app)
        failures.suggest(app, project.id, dry_run=False)
    return _status(app, project)


@operation(catch_up=False)
def turn_off(app: App, request: TurnHistoryOff) -> HistoryStatus:
    project = projects.require(app, request.project)
    with app.store.write() as db:
        switches.switch(db, project.id, on=False)
        db.after_commit(app.replan_watches)
    if request.erase:
        erasing.erase(app, project.id)
    return _status(app, project)


@operation(catch_up=False)
def search_history(app: App, request: SearchHistory) -> Matches:
    project = _current(app, request.project)
    with app.store.read() as db:
        notices = {
            "History is off for this project. A person can turn it on with `echokeep history on`.": (
                project.id not in switches.enabled(db)
            ),
            "Some transcripts are still being read.": reading.waiting(db),
        }
        return Matches(search.search(db, project, request), [notice for notice, holds in notices.items() if holds])


@operation(catch_up=False)
def list_sessions(app: App, request: ListPastSessions) -> PastSessions:
    project = _current(app, request.project)
    with app.store.read() as db:
        found = finding.sessions(db, project.id, limit=request.limit, offset=request.offset)
        return PastSessions([search.described(db, session) for session in found])


@operation(catch_up=False)
def show_session(app: App, request: ShowPastSession) -> ShownSession:
    project = _current(app, request.project)
    with app.store.read() as db:
        return search.show(db, project, request)
