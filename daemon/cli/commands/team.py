"""team init, enable, disable, status, sync, repair, grant and revoke."""

from typing import Annotated

import typer

from daemon.cli.frame import SHARE, ProjectOption, command, group, send, where
from daemon.cli.output import complain, emit, note, say, table
from echokeep.api.team import (
    Access,
    DisableSharing,
    EnableSharing,
    GetTeamStatus,
    Grant,
    InitialiseTeam,
    RepairTeam,
    Revoke,
    Synced,
    SyncTeam,
    TeamStatus,
)

app = typer.Typer()
team = group(app, "team", SHARE, "Share a project's memory through a Postgres server.")

Name = Annotated[
    str | None,
    typer.Option("--name", metavar="NAME", help="The project's name on the server; by default its git remote."),
]
Only = Annotated[str | None, typer.Option("--project", metavar="PATH", help="By default, every shared project.")]
Role = Annotated[str, typer.Argument(help="A Postgres role: one person's, or a group's.")]


def print_projects(reply: TeamStatus | Synced) -> None:
    table(
        ("Project", "Shared as", "Entries", "Pending", "Dead", "Conflicts", "Last sync"),
        ((p.path, p.name, p.entries, p.pending, p.dead, p.conflicts, p.last_sync or "never") for p in reply.projects),
        empty="No project is shared. Share one with `echokeep team enable`.",
    )
    for project in reply.projects:
        if error := project.error:
            complain(error, about=project.name)
        if project.dead:
            note(f"{project.name}: the server keeps refusing some changes; see `echokeep doctor`.")


def print_synced(reply: Synced) -> None:
    requeued = f"Requeued {reply.requeued}. " if reply.requeued else ""
    say(f"{requeued}Pushed {reply.pushed}, pulled {reply.pulled}.")
    print_projects(reply)


def print_status(reply: TeamStatus) -> None:
    if reply.server:
        say(f"Server: {reply.server}")
        print_projects(reply)
    else:
        say("No team server is set. Set one with `echokeep team init URL`.")


def print_access(reply: Access) -> None:
    say(f"{reply.name} is granted to: {', '.join(reply.roles) or 'nobody but the owner'}.")


@command(team, "init")
def initialise(url: Annotated[str, typer.Argument(help="Such as postgresql://USER@HOST/DATABASE.")]) -> None:
    """Use a Postgres server, and create echokeep's schema there if it has none. This shares nothing yet."""
    reply = send(InitialiseTeam(url=url))
    installed = "Set up the schema. " if reply.installed else ""
    emit(reply, f"{installed}Using {reply.server}.\nShare a project with `echokeep team enable`.")


@command(team, "enable")
def enable(name: Name = None, project: ProjectOption = None) -> None:
    """Share a project's entries, verdicts and links, and fetch the team's."""
    emit(send(EnableSharing(project=where(project), name=name)), print_synced)


@command(team, "disable")
def disable(project: ProjectOption = None) -> None:
    """Stop sharing a project, and drop the teammates' entries here. The server keeps what it has."""
    reply = send(DisableSharing(project=where(project)))
    unsent = f" {reply.unsent} unsent change(s) wait for `echokeep team enable`." if reply.unsent else ""
    emit(reply, f"{reply.path} is no longer shared as {reply.name}.{unsent}")


@command(team, "status")
def status(project: Only = None) -> None:
    """Show the server, the shared projects and what is waiting to be sent."""
    emit(send(GetTeamStatus(project=project and where(project))), print_status)


@command(team, "sync")
def sync(project: Only = None) -> None:
    """Fetch and send changes now."""
    emit(send(SyncTeam(project=project and where(project))), print_synced)


@command(team, "repair")
def repair(project: Only = None) -> None:
    """Requeue dead letters, and compare everything here with everything on the server."""
    emit(send(RepairTeam(project=project and where(project))), print_synced)


@command(team, "grant")
def grant(role: Role, name: Name = None, project: ProjectOption = None) -> None:
    """Let a role read and write a project on the server."""
    emit(send(Grant(project=where(project), role=role, name=name)), print_access)


@command(team, "revoke")
def revoke(role: Role, name: Name = None, project: ProjectOption = None) -> None:
    """Take a project away from a role. What its machines have pulled stays on them."""
    emit(send(Revoke(project=where(project), role=role, name=name)), print_access)
