"""project add, remove, list, hooks, discover and merge."""

from typing import Annotated, Literal

import typer

from daemon.cli.frame import RUN, DryRun, ProjectOption, Yes, command, group, require_confirmation, send, where
from daemon.cli.output import emit, note, say, table
from echokeep.api.projects import (
    AddProjects,
    Discover,
    Discovered,
    ListProjects,
    Merged,
    MergeProjects,
    Projects,
    RemoveProject,
    SetHooks,
)

app = typer.Typer()
project_commands = group(app, "project", RUN, "Add, list and remove projects.")

PathArgument = Annotated[str | None, typer.Argument(help="The project; by default the one you are in.")]


def print_projects(reply: Projects) -> None:
    rows = (
        (
            p.path,
            p.entries,
            len(p.worktrees),
            "on" if p.hooks else "off",
            "" if p.available else "missing",
        )
        for p in reply.projects
    )
    table(
        ("Project", "Entries", "Worktrees", "Hooks", ""),
        rows,
        empty="No projects. Run `echokeep setup` in one.",
    )


@command(project_commands, "add")
def add(
    paths: Annotated[list[str] | None, typer.Argument(help="Folders; by default this one.")] = None,
    project: ProjectOption = None,
) -> None:
    """Register projects and index them. A running daemon watches them at once."""
    emit(send(AddProjects(paths=[where(path) for path in paths or [project or "."]])), print_projects)


@command(project_commands, "remove")
def remove(path: PathArgument = None, project: ProjectOption = None) -> None:
    """Stop tending a project. Its files are untouched, and adding it again restores its history."""
    reply = send(RemoveProject(project=where(path or project)))
    emit(reply, f"Removed {reply.projects[0].path}.")


@command(project_commands, "list")
def list_projects() -> None:
    """List the registered projects."""
    emit(send(ListProjects()), print_projects)


@command(project_commands, "hooks")
def hooks(
    switch: Annotated[
        Literal["on", "off"], typer.Argument(metavar="on|off", case_sensitive=False, help="Whether hooks answer there.")
    ],
    project: ProjectOption = None,
) -> None:
    """Switch agent hooks on or off for a project."""
    emit(send(SetHooks(project=where(project), enabled=switch == "on")), print_projects)


def _print_discovered(reply: Discovered) -> None:
    found = reply.projects
    rows = ((p.path, ", ".join(p.holds), "yes" if p.registered else "no") for p in found)
    table(("Project", "Holds", "Registered"), rows, empty="No projects with instructions or memory there.")
    if not all(p.registered for p in found):
        say("Run this again with --add to register them.")
    for skipped in reply.skipped:
        note(f"Skipped {skipped.path}: {skipped.reason}")


@command(project_commands, "discover")
def discover(
    folders: Annotated[list[str] | None, typer.Argument(help="Where to look; by default this folder.")] = None,
    register: Annotated[bool, typer.Option("--add", help="Register and index what is found.")] = False,
) -> None:
    """Find the projects that have instruction files, decision records, echoes or other memory, at any depth."""
    reply = send(Discover(folders=[where(folder) for folder in folders or ["."]], add=register))
    emit(reply, _print_discovered)


def _merge_summary(reply: Merged) -> str:
    moved, merged = ("moved", "merged") if reply.applied else ("would move", "would merge")
    return (
        f"From {reply.source} to {reply.target}: {reply.moved} entries {moved},"
        f" and {reply.merged} {merged} with their equals."
    )


@command(project_commands, "merge")
def merge(
    source: Annotated[str, typer.Argument(help="The project that goes away, such as a folder's old path.")],
    target: Annotated[str, typer.Argument(help="The project that takes over its entries and their history.")],
    dry_run: DryRun = False,
    yes: Yes = False,
) -> None:
    """Fold one project into another, as after moving its folder."""
    reply = send(MergeProjects(project=where(target), source=where(source), apply=False))
    if not dry_run:
        require_confirmation(f"{_merge_summary(reply)} Go ahead?", yes=yes)
        reply = send(MergeProjects(project=where(target), source=where(source), apply=True))
    emit(reply, _merge_summary(reply))
