"""What the two Inner Flame hooks ask. An error here lets the agent through."""

import structlog

from daemon.app import App
from daemon.dispatch import operation
from daemon.operations.flame import checkout_around, finish, locate, open_gate
from echokeep.api.hooks import MayComplete, MayCompleteEmpty, MayWrite, Ruling
from echokeep.base.checkouts import main_checkout
from echokeep.base.errors import BadFile, EchokeepError
from echokeep.features.flame import assumptions, declaration, protocol, scoring
from echokeep.features.flame.settings import FlameSettings
from echokeep.features.flame.tasks import Task, is_gated
from echokeep.memory import projects
from echokeep.store.projects import Project, was_removed

log = structlog.get_logger()

# Claude Code takes 10,000 characters from a hook.
_MAX_TEXT = 9000
# The hook has 1.5 s in all.
_MODEL_WAIT_SECONDS = 0.7


def _ruling(*, refused: bool = False, text: str = "") -> Ruling:
    return Ruling(refused=refused, text=text if len(text) <= _MAX_TEXT else text[:_MAX_TEXT] + "… (cut short)")


def _hooks_are_on(app: App, folder: str) -> bool:
    if project := projects.find(app, folder):
        return project.hooks
    root = main_checkout(checkout_around(app, folder))
    with app.store.read() as db:
        return not was_removed(db, root)


@operation(catch_up=False)
def before_write(app: App, request: MayWrite) -> Ruling:
    settings, project, team = app.settings.of(FlameSettings), request.project, request.team
    if not (settings.assumption_gate and is_gated(team, settings.teams) and _hooks_are_on(app, project)):
        return _ruling()
    located = [locate(app, project, team, task) for task in request.tasks]
    written = [assumptions.written_down(app, task) for task in located]
    for task, declared in zip(located, written, strict=True):
        if len(declared) >= declaration.FEWEST:
            return _ruling(text=open_gate(app, project, task, declared, model_wait=_MODEL_WAIT_SECONDS).warning)
    # Deny only where declaring can work.
    projects.ensure(app, project)
    located[0].open_signals()
    log.info("flame.write_denied", team=team, task=request.tasks[0])
    return _ruling(refused=True, text=protocol.denial(located[0], checkout_around(app, project), len(written[0])))


def _objection(app: App, found: Project, submission: scoring.Submission, task: Task, agent: str | None) -> str | None:
    advice = (
        f"Your report belongs in {(submission.reports or [task.report_place(agent)])[-1]}; `echokeep flame protocol` "
        "prints its format. If you cannot finish the task, tell your team lead."
    )
    try:
        result = scoring.submit(app, found, submission)
    except BadFile as error:
        return f"{advice}\n\n{error}. {error.fix}"
    return None if result.ok else f"{advice}\n\n{result.text}"


@operation(catch_up=False)
def before_completion(app: App, request: MayComplete) -> Ruling:
    settings, project, team = app.settings.of(FlameSettings), request.project, request.team
    if not (is_gated(team, settings.teams) and _hooks_are_on(app, project)):
        return _ruling()
    located, found = locate(app, project, team, request.task), projects.ensure(app, project)
    submission = scoring.Submission(
        checkout=checkout_around(app, project),
        team=team,
        task=located,
        reports=located.reports(request.agent),
        description=request.description,
    )
    objection = None if request.lead else _objection(app, found, submission, located, request.agent)
    if objection and settings.completion_gate:
        return _ruling(refused=True, text=f"Inner Flame: task {request.task} is not complete. {objection}")
    try:
        finish(app, found, located)
    except EchokeepError as error:
        # Nobody reads a hook's errors.
        log.warning("flame.assumptions_not_kept", team=team, task=request.task, code=error.code, error=str(error))
    return _ruling()


@operation(catch_up=False)
def before_empty_completion(app: App, request: MayCompleteEmpty) -> Ruling:
    if app.settings.of(FlameSettings).completion_gate and _hooks_are_on(app, request.project):
        return _ruling(
            refused=True, text="This task has no subject and no description. Say what was done, then complete it."
        )
    return _ruling()
