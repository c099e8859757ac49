"""Levelset reports and checkpoints."""

from pathlib import Path

from daemon.app import App
from daemon.dispatch import operation
from echokeep.api.levelsets import (
    Anchored,
    AnchorReport,
    CheckReport,
    Clash,
    Flagged,
    Member,
    NewReport,
    ReportCheck,
    StartReport,
    Switched,
    SwitchSynthesis,
    Synthesize,
    Synthesized,
)
from echokeep.base.checkouts import enclosing_root
from echokeep.base.git import user_name
from echokeep.features.levelsets import authoring, layout, synthesis
from echokeep.features.levelsets import sql as levelsets
from echokeep.memory import projects
from echokeep.store.projects import Project
from watchers.rescan import rescan


def _read_files(app: App, project: Project) -> None:
    """Take in a report or signal that was saved a moment ago, without waiting for the project's other files."""
    rescan(app, [project.id])
    kinds = (layout.REPORT, layout.SIGNAL)
    app.worker.drain(lambda row: row.project_id == project.id and row.kind in kinds, app.progress)


def speaker(project: Project, name: str | None) -> str:
    return name or user_name(project.path) or "unknown"


@operation(catch_up=False)
def new(app: App, request: StartReport) -> NewReport:
    found = projects.ensure(app, request.project)
    _read_files(app, found)
    checkout = found.checkout_of(Path(request.project).resolve())
    name = speaker(found, request.conversation)
    path = authoring.new_report(app, found, checkout, conversation=name, tier=request.tier, role=request.role)
    return NewReport(str(path))


@operation(catch_up=False)
def check(app: App, request: CheckReport) -> ReportCheck:
    path = Path(request.file)
    checkout = enclosing_root(path.parent.resolve()) or Path(request.project).resolve()
    _, report = authoring.open_report(app, path, checkout)
    problems = report.shortcomings()
    return ReportCheck(
        not problems,
        str(path),
        report.conversation,
        report.tier,
        report.missing_fields,
        report.missing_sections,
        report.empty_sections,
        problems,
        list(report.made),
        report.unresolved,
        report.record.lines,
    )


@operation(catch_up=False)
def synthesize(app: App, request: Synthesize) -> Synthesized:
    found = projects.ensure(app, request.project)
    _read_files(app, found)
    done = synthesis.synthesize(app, found, dry_run=request.dry_run)
    for path in done.raised:
        app.index_now(layout.SIGNAL, path, found.id)
    return Synthesized(
        str(done.checkpoint) if done.checkpoint else None,
        done.written,
        request.dry_run,
        [
            Member(one.report.conversation, one.report.tier, one.report.role, str(one.path))
            for one in done.survey.latest
        ],
        [Clash(collision.file, collision.names) for collision in done.collisions],
        list(map(str, done.raised)),
        [Flagged(f.finding.code, f.conversation, f.finding.path, f.finding.message, f.files) for f in done.flags],
        list(map(str, done.survey.unreadable)),
    )


@operation(catch_up=False)
def anchor(app: App, request: AnchorReport) -> Anchored:
    found = projects.ensure(app, request.project)
    path, written = authoring.anchor(
        app, Path(request.file), found.checkout_of(Path(request.project).resolve()), request.agent
    )
    _read_files(app, found)
    return Anchored(str(path), written)


@operation(catch_up=False)
def switch(app: App, request: SwitchSynthesis) -> Switched:
    found = (projects.ensure if request.enabled else projects.require)(app, request.project)
    with app.store.write() as db:
        levelsets.set_automatic(db, found.id, automatic=request.enabled)
        synthesis.request(app, db, found)
        synthesis.note_failure(db, found, None)
        db.after_commit(app.replan_watches)
    return Switched(str(found.path), request.enabled)
