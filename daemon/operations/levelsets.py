"""Levelset reports and checkpoints."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from daemon.app import App
from daemon.dispatch import operation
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


@dataclass
class NewReport:
    path: Path


@operation("levelset.new", catch_up=False)
def new(
    app: App, *, project: str, conversation: str | None = None, tier: Literal[1, 2, 3] | None = None, role: str = ""
) -> NewReport:
    found = projects.ensure(app, project)
    _read_files(app, found)
    checkout = found.checkout_of(Path(project).resolve())
    name = speaker(found, conversation)
    return NewReport(authoring.new_report(app, found, checkout, conversation=name, tier=tier, role=role))


@dataclass
class Checked:
    ok: bool
    path: Path
    conversation: str
    tier: int | None
    missing_fields: list[str]
    missing_sections: list[str]
    empty_sections: list[str]
    problems: list[str]  # all that is wrong, in words
    made: list[str]
    unresolved: list[str]
    withheld_lines: list[int]


@operation("levelset.check", catch_up=False)
def check(app: App, *, project: str, file: str) -> Checked:
    path = Path(file)
    checkout = enclosing_root(path.parent.resolve()) or Path(project).resolve()
    _, report = authoring.open_report(app, path, checkout)
    problems = report.shortcomings()
    return Checked(
        not problems,
        path,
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


@dataclass
class Member:
    conversation: str
    tier: int | None
    role: str
    report: Path


@dataclass
class Clash:
    file: str
    conversations: list[str]


@dataclass
class Flagged:
    code: str
    conversation: str
    report: str | None
    message: str
    files: tuple[str, ...]


@dataclass
class Synthesized:
    checkpoint: Path | None
    written: bool
    dry_run: bool
    roster: list[Member]
    collisions: list[Clash]
    signals: list[Path]  # raised just now
    flags: list[Flagged]
    unreadable: list[Path]


@operation("levelset.synthesize", catch_up=False)
def synthesize(app: App, *, project: str, dry_run: bool = False) -> Synthesized:
    found = projects.ensure(app, project)
    _read_files(app, found)
    done = synthesis.synthesize(app, found, dry_run=dry_run)
    for path in done.raised:
        app.index_now(layout.SIGNAL, path, found.id)
    return Synthesized(
        done.checkpoint,
        done.written,
        dry_run,
        [Member(one.report.conversation, one.report.tier, one.report.role, one.path) for one in done.survey.latest],
        [Clash(collision.file, collision.names) for collision in done.collisions],
        done.raised,
        [Flagged(f.finding.code, f.conversation, f.finding.path, f.finding.message, f.files) for f in done.flags],
        done.survey.unreadable,
    )


@dataclass
class Anchored:
    path: Path
    written: bool


@operation("levelset.anchor", catch_up=False)
def anchor(app: App, *, project: str, file: str, agent: str) -> Anchored:
    found = projects.ensure(app, project)
    path, written = authoring.anchor(app, Path(file), found.checkout_of(Path(project).resolve()), agent)
    _read_files(app, found)
    return Anchored(path, written)


@dataclass
class Switched:
    project: Path
    enabled: bool


@operation("levelset.switch", catch_up=False)
def switch(app: App, *, project: str, enabled: bool) -> Switched:
    found = (projects.ensure if enabled else projects.require)(app, project)
    with app.store.write() as db:
        levelsets.set_automatic(db, found.id, automatic=enabled)
        synthesis.request(app, db, found)
        synthesis.note_failure(db, found, None)
        db.after_commit(app.replan_watches)
    return Switched(found.path, enabled)
