"""setup."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from daemon.cli.frame import RUN, DryRun, ProjectOption, Yes, command, is_interactive, require_confirmation, send, where
from daemon.cli.output import complain, emit, printable, say, table
from echokeep.api.projects import (
    AddProjects,
    ListProjects,
)
from echokeep.base.home import Home

if TYPE_CHECKING:
    from daemon.setup.steps import Step

app = typer.Typer()


@dataclass
class _Outcome:
    project: str | None
    entries: int | None
    dry_run: bool
    steps: list["Step"]
    advice: list[str]


def _print_setup(reply: _Outcome) -> None:
    if reply.entries is not None:
        say(f"{reply.project} is registered, with {reply.entries} entries.")
    elif reply.project:
        say(f"{reply.project} would be registered.")
    rows = ((step.target, step.what, step.result, step.path) for step in reply.steps)
    table(("For", "What", "Would be" if reply.dry_run else "Result", "File"), rows, empty="Nothing to configure.")
    for step in reply.steps:
        if error := step.error:
            complain(error, about="the service", label="Skipped" if step.result == "skipped" else "Error")
    for line in reply.advice:
        say(line)


@command(app, "setup", RUN)
def setup(
    yes: Yes = False,
    dry_run: DryRun = False,
    remove: Annotated[bool, typer.Option("--remove", help="Take the server, hooks and service out again.")] = False,
    rune: Annotated[bool, typer.Option("--rune", help="Name the server `echo-search`, as Rune's agents do.")] = False,
    no_service: Annotated[bool, typer.Option("--no-service", help="Leave the service as it is.")] = False,
    project: ProjectOption = None,
) -> None:
    """Register this project, connect Claude Code, Cursor and Codex, and offer the service. Harmless twice."""
    from daemon.setup.harnesses import harnesses
    from daemon.setup.steps import Setup, project_folder

    if not (dry_run or is_interactive()):
        require_confirmation("", yes=yes)
    home = Home.from_environment()
    # Asking would create the store, which a dry run must not.
    registered = send(ListProjects()).projects if home.store.exists() else []
    known = [path for found in registered for path in (found.path, *found.worktrees)]
    folder = project_folder(where(project), known)
    # Someone who has just installed echokeep may well be in their home folder, which is no project.
    folders = [folder] if project or folder != Path.home().resolve() else []
    registers = bool(folders) and not remove
    entries = send(AddProjects(paths=[str(folder)])).projects[0].entries if registers and not dry_run else None

    run = Setup(remove, dry_run, lambda question: yes or typer.confirm(printable(question), default=True, err=True))
    folders = sorted({*folders, *known}) if remove else folders
    found = [harness for harness in harnesses(home, folders, rune=rune) if harness.found]
    for harness in found:
        run.harness(harness)
    if not no_service:
        run.service(home)
    if remove:
        run.advice.append("Projects stay registered, and their memory is kept.")
    else:
        run.advise_on_daemon(home)
        if not found:
            run.advice.append("None of Claude Code, Cursor and Codex was found; docs/setup.md shows how to add others.")
        if not registers:
            run.advice.append("No project was registered: run `echokeep setup` in one.")
    emit(_Outcome(str(folder) if registers else None, entries, dry_run, run.steps, run.advice), _print_setup)
    if any(step.result == "failed" for step in run.steps):
        raise typer.Exit(1)
