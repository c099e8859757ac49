"""The beetl global layer, and blame."""

from pathlib import Path

from daemon.app import App
from daemon.dispatch import operation
from echokeep.api.beetl import (
    Accepted,
    AcceptSession,
    Blame,
    DisableMirror,
    EnableMirror,
    InitMirror,
    MirrorStatus,
    Purged,
    PurgeMirror,
    Repaired,
    RepairRegistry,
    Report,
    ReportMirrors,
    ShowBlame,
    ShowMirror,
    SyncMirror,
)
from echokeep.base.checkouts import enclosing_root, main_checkout
from echokeep.base.errors import EchokeepError, usage_error
from echokeep.base.findings import Finding
from echokeep.features.beetl import acceptance, consent, formats
from echokeep.features.beetl import sql as beetl
from echokeep.features.beetl.blame import blame
from echokeep.features.beetl.purge import purge
from echokeep.features.beetl.repair import repair
from echokeep.features.beetl.report import report, survey
from echokeep.features.beetl.settings import BeetlSettings
from echokeep.features.beetl.status import standing
from echokeep.features.beetl.sync import sync
from echokeep.memory import projects
from echokeep.memory.verdicts import person_at
from echokeep.model.propose import clean
from echokeep.store import findings
from echokeep.store.projects import GLOBAL, Project


def _root(app: App, project: str) -> Path:
    """The project around a folder, registered or not. Looking must not register it: that would start a mirror."""
    # The registry may name it.
    app.catch_up([GLOBAL])
    folder = Path(project).resolve()
    if not folder.exists():
        return folder  # not the project that a deleted one lay in
    found = projects.find(app, folder)
    return found.path if found else main_checkout(enclosing_root(folder) or folder)


def _existing(root: Path) -> Path:
    if not root.is_dir():
        raise EchokeepError("PROJECT_MISSING", "no such folder", fix="Check the path.", path=root)
    return root


def _current(app: App, project: str) -> Project:
    """The registered project around a folder, with its files read."""
    found = projects.require(app, _existing(_root(app, project)))
    if not projects.is_available(found):
        raise EchokeepError("PROJECT_MISSING", "the folder is not mounted", fix="Bring it back.", path=found.path)
    app.catch_up([GLOBAL, found.id])
    return found


def _warnings(app: App, project: Project, *codes: str) -> list[Finding]:
    with app.store.read() as db:
        current = findings.current(db)
    return [
        finding
        for finding in current
        if finding.code in codes and any(Path(finding.path or "").is_relative_to(root) for root in project.checkouts)
    ]


@operation(catch_up=False)
def status(app: App, request: ShowMirror) -> MirrorStatus:
    root = _root(app, request.project)
    if found := projects.find(app, root):
        app.catch_up([GLOBAL, found.id])
    return standing(app, root)


@operation(catch_up=False)
def sync_now(app: App, request: SyncMirror) -> MirrorStatus:
    found = _current(app, request.project)
    with app.store.write() as db:
        beetl.update_mirror_state(db, found.id, purged=False)
    done = sync(app, found)
    reply = standing(app, found.path)
    skipped = _warnings(app, found, "BEETL_SESSION_INVALID", "TERMINAL_EDITED", "TERMINAL_MISSING")
    reply.warnings = [*(done.warnings or reply.warnings), *skipped]
    if not (reply.enabled and reply.added):
        message, fix = "nothing was mirrored, since you have not opted in", "Run `echokeep beetl enable`."
        reply.warnings.append(Finding("GLOBAL_NOT_ENABLED", "warning", str(found.path), message, fix))
    return reply


@operation(catch_up=False)
def enable(app: App, request: EnableMirror) -> MirrorStatus:
    root = _existing(_root(app, request.project))
    consent.set_flag(app, root, enabled=True)
    projects.add(app, root)
    return sync_now(app, SyncMirror(project=str(root)))


@operation(catch_up=False)
def init(app: App, request: InitMirror) -> MirrorStatus:
    """With no answer from a person, a flag that is set stays as it is and starts nothing."""
    if request.enabled:
        return enable(app, EnableMirror(project=request.project))
    root = _existing(_root(app, request.project))
    if request.enabled is False or not consent.flag(app, root):
        consent.set_flag(app, root, enabled=False)
        projects.add(app, root)
    return status(app, ShowMirror(project=str(root)))


@operation(catch_up=False)
def purge_now(app: App, request: PurgeMirror) -> Purged:
    root = _root(app, request.project)
    removed = purge(app, root, pause=True)
    return Purged(**vars(standing(app, root)), purged=removed)


@operation(catch_up=False)
def disable(app: App, request: DisableMirror) -> Purged:
    root = _root(app, request.project)
    if consent.flag(app, root):
        consent.set_flag(app, root, enabled=False)
    removed = not request.keep_data and purge(app, root, pause=False)
    return Purged(**vars(status(app, ShowMirror(project=str(root)))), purged=removed)


@operation(catch_up=False)
def repair_now(app: App, request: RepairRegistry) -> Repaired:
    done = repair(app)
    app.catch_up()
    return done


@operation(catch_up=False)
def report_now(app: App, request: ReportMirrors) -> Report:
    app.catch_up()
    return report(app)


@operation(catch_up=False)
def accept(app: App, request: AcceptSession) -> Accepted:
    """`preview` only says what would be accepted; pass its `changes` as `shown` once a person has agreed."""
    session, reason = clean(request.session).strip(), clean(request.reason).strip()
    if not reason:
        raise usage_error("the reason is empty", fix="Say why with --reason TEXT.")
    found = _current(app, request.project)
    actor = person_at(found.path)
    if request.preview:
        return Accepted(session, acceptance.preview(app, found, session), reason, actor, [])
    changes = acceptance.accept(app, found, session, reason=reason, actor=actor, shown=request.shown)
    app.catch_up([found.id])
    return Accepted(session, changes, reason, actor, _warnings(app, found, "GLOBAL_SYNC_FAILED"))


@operation(catch_up=False)
def blame_now(app: App, request: ShowBlame) -> Blame:
    if request.everywhere:
        app.catch_up()
        mirrors, warnings = survey(app)
        return blame(
            {f"{mirror.slug}/": mirror.sessions for mirror in mirrors}, app.settings.of(BeetlSettings), warnings
        )
    found = _current(app, request.project)
    with app.store.read() as db:
        sessions = [formats.read_summary(summary)[0] for summary in beetl.summaries(db, found.id)]
    warnings = _warnings(app, found, "BEETL_SESSION_INVALID", "BEETL_SESSION_DUPLICATE", "TERMINAL_EDITED")
    return blame({"": sessions}, app.settings.of(BeetlSettings), warnings)
