"""What the two Inner Flame hooks ask. An error here lets the agent through."""

from dataclasses import dataclass

import structlog

from daemon.app import App
from daemon.dispatch import operation
from daemon.operations.flame import checkout_around, finish, locate, open_gate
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


@dataclass
class Ruling:
    refused: bool = False
    text: str = ""

    def __post_init__(self) -> None:
        if len(self.text) > _MAX_TEXT:
            self.text = self.text[:_MAX_TEXT] + "… (cut short)"


def _hooks_are_on(app: App, folder: str) -> bool:
    if project := projects.find(app, folder):
        return project.hooks
    root = main_checkout(checkout_around(app, folder))
    with app.store.read() as db:
        return not was_removed(db, root)


@operation("hook.flame_write", catch_up=False)
def before_write(app: App, *, project: str, team: str, tasks: list[str]) -> Ruling:
    """`tasks` are the agent's open ones. None of them has passed the gate yet."""
    settings = app.settings.of(FlameSettings)
    if not (settings.assumption_gate and is_gated(team, settings.teams) and _hooks_are_on(app, project)):
        return Ruling()
    located = [locate(app, project, team, task) for task in tasks]
    written = [assumptions.written_down(app, task) for task in located]
    for task, declared in zip(located, written, strict=True):
        if len(declared) >= declaration.FEWEST:
            return Ruling(text=open_gate(app, project, task, declared, model_wait=_MODEL_WAIT_SECONDS).warning)
    # Deny only where declaring can work.
    projects.ensure(app, project)
    located[0].open_signals()
    log.info("flame.write_denied", team=team, task=tasks[0])
    return Ruling(True, protocol.denial(located[0], checkout_around(app, project), len(written[0])))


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


@operation("hook.flame_completion", catch_up=False)
def before_completion(
    app: App, *, project: str, team: str, task: str, agent: str | None = None, lead: bool = False, description: str = ""
) -> Ruling:
    settings = app.settings.of(FlameSettings)
    if not (is_gated(team, settings.teams) and _hooks_are_on(app, project)):
        return Ruling()
    located, found = locate(app, project, team, task), projects.ensure(app, project)
    submission = scoring.Submission(
        checkout=checkout_around(app, project),
        team=team,
        task=located,
        reports=located.reports(agent),
        description=description,
    )
    objection = None if lead else _objection(app, found, submission, located, agent)
    if objection and settings.completion_gate:
        return Ruling(True, f"Inner Flame: task {task} is not complete. {objection}")
    try:
        finish(app, found, located)
    except EchokeepError as error:
        # Nobody reads a hook's errors.
        log.warning("flame.assumptions_not_kept", team=team, task=task, code=error.code, error=str(error))
    return Ruling()


@operation("hook.flame_empty_completion", catch_up=False)
def before_empty_completion(app: App, *, project: str) -> Ruling:
    if app.settings.of(FlameSettings).completion_gate and _hooks_are_on(app, project):
        return Ruling(True, "This task has no subject and no description. Say what was done, then complete it.")
    return Ruling()
