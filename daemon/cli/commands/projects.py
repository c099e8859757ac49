"""project add, remove, list, hooks and merge."""

from typing import Annotated, Literal

import typer

from daemon.cli.frame import RUN, ProjectOption, Reply, call, command, group, where
from daemon.cli.output import emit, table

app = typer.Typer()
project_commands = group(app, "project", RUN, "Choose the projects that are tended.")

PathArgument = Annotated[str | None, typer.Argument(help="The project; by default the one you are in.")]


def print_projects(reply: Reply) -> None:
    rows = (
        (
            p["path"],
            p["entries"],
            len(p["worktrees"]),
            "on" if p["hooks"] else "off",
            "" if p["available"] else "missing",
        )
        for p in reply["projects"]
    )
    table(
        ("Project", "Entries", "Worktrees", "Hooks", ""),
        rows,
        empty="No projects. Add one with `echokeep project add`.",
    )


@command(project_commands, "add")
def add(
    paths: Annotated[list[str] | None, typer.Argument(help="Folders; by default this one.")] = None,
    project: ProjectOption = None,
) -> None:
    """Register projects and index them. A running daemon watches them at once."""
    emit(call("project.add", paths=[where(path) for path in paths or [project or "."]]), print_projects)


@command(project_commands, "remove")
def remove(path: PathArgument = None, project: ProjectOption = None) -> None:
    """Stop tending a project. Its files are untouched, and adding it again restores its history."""
    reply = call("project.remove", project=where(path or project))
    emit(reply, f"Removed {reply['projects'][0]['path']}.")


@command(project_commands, "list")
def list_projects() -> None:
    """List the registered projects."""
    emit(call("project.list"), print_projects)


@command(project_commands, "hooks")
def hooks(switch: Literal["on", "off"], project: ProjectOption = None) -> None:
    """Switch agent hooks on or off for a project."""
    emit(call("project.hooks", project=where(project), enabled=switch == "on"), print_projects)
