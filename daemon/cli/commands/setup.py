"""setup."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from daemon.cli.commands.history import offer_history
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
    sources: dict[str, int]
    dry_run: bool
    steps: list["Step"]
    advice: list[str]


def _print_setup(reply: _Outcome) -> None:
    from daemon.setup.found import by_source

    if reply.entries is not None:
        say(f"{reply.project} is registered, with {reply.entries:,} {'entry' if reply.entries == 1 else 'entries'}.")
        for line in by_source(reply.sources):
            say(line)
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
    no_allow: Annotated[
        bool, typer.Option("--no-allow", help="Add no rule that lets agents call the tools unasked.")
    ] = False,
    tools: Annotated[
        str | None, typer.Option(metavar="GROUPS", help="The MCP tools: auto, all, or groups with commas.")
    ] = None,
    history: Annotated[bool, typer.Option("--history", help="Also turn history on for this project.")] = False,
    project: ProjectOption = None,
) -> None:
    """Register this project and connect your agents. Start here.

    It also offers to run the daemon as a service. Running it again is harmless.
    """
    from daemon.mcp import groups
    from daemon.setup.harnesses import Choices, harnesses
    from daemon.setup.steps import Setup, project_folder

    choices = Choices(rune, tools and ",".join(sorted(groups.named(tools))), allow=remove or not no_allow)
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
    added = send(AddProjects(paths=[str(folder)])).projects[0] if registers and not dry_run else None
    entries, sources = (added.entries, added.sources) if added else (None, {})

    run = Setup(remove, dry_run, lambda question: yes or typer.confirm(printable(question), default=True, err=True))
    folders = sorted({*folders, *known}) if remove else folders
    found = [harness for harness in harnesses(home, folders, choices) if harness.found]
    for harness in found:
        run.harness(harness)
    if found and not (remove or dry_run):
        run.record_openings(home)
    if not no_service:
        run.service(home)
    if remove:
        run.advice.append("Projects stay registered, and their memory is kept.")
    else:
        run.advise_on_daemon(home)
        if not found:
            run.advice.append("No agent's client was found; docs/setup.md lists them, and shows how to add others.")
        if registers and (folder / ".git").exists():
            run.advice.append("Commit .rune/echoes/ to share saved lessons; `save --personal` keeps one out of git.")
        if added:
            run.advice.append(offer_history(str(folder), wanted=history, yes=yes))
        if not registers:
            run.advice.append("No project was registered: run `echokeep setup` in one.")
    emit(_Outcome(str(folder) if registers else None, entries, sources, dry_run, run.steps, run.advice), _print_setup)
    if any(step.result == "failed" for step in run.steps):
        raise typer.Exit(1)
