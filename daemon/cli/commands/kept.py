"""kept list, drop and restore."""

from typing import Annotated

import typer

from daemon.cli.frame import CURATE, ProjectOption, ScopeOption, command, group, send, where
from daemon.cli.output import emit, table
from echokeep.api.kept import Choice, DropKept, Fileless, ListKept, RestoreKept

app = typer.Typer()
kept_commands = group(app, "kept", CURATE, "List, restore or drop entries that have left their files.")

Ids = Annotated[list[str] | None, typer.Argument(metavar="[ID...]", help="Entries' ids, or their first characters.")]
AllKept = Annotated[bool, typer.Option("--all", help="Every kept entry.")]
AllMissing = Annotated[bool, typer.Option("--missing", help="Every missing entry.")]
Branch = Annotated[str | None, typer.Option(metavar="NAME", help="Every entry kept from this branch.")]


def _print_fileless(reply: Fileless) -> None:
    rows = (
        (entry.id, "kept" if entry.kept else "missing", entry.branch or "", entry.role, entry.title)
        for entry in (*reply.kept, *reply.missing)
    )
    table(("Id", "State", "Branch", "Role", "Title"), rows, empty="No entry is kept or missing.")


@command(kept_commands, "list")
def list_kept(scope: ScopeOption = None, project: ProjectOption = None) -> None:
    """List the echoes that git took out of the checkout, and those that were deleted from their files."""
    emit(send(ListKept(project=where(project), scope=scope or "all")), _print_fileless)


@command(kept_commands, "drop")
def drop(
    ids: Ids = None,
    kept: AllKept = False,
    missing: AllMissing = False,
    branch: Branch = None,
    scope: ScopeOption = None,
    project: ProjectOption = None,
) -> None:
    """Take entries out of search and off this list. One that turns up in a file again is back."""
    reply = send(
        DropKept(project=where(project), choice=Choice(tuple(ids or ()), kept, missing, branch), scope=scope or "all")
    )
    emit(reply, f"Dropped {len(reply.dropped)} entries.")


@command(kept_commands, "restore")
def restore(
    ids: Ids = None,
    kept: AllKept = False,
    missing: AllMissing = False,
    branch: Branch = None,
    scope: ScopeOption = None,
    project: ProjectOption = None,
) -> None:
    """Write entries back to the files that they came from, in this checkout."""
    choice = Choice(tuple(ids or ()), kept, missing, branch)
    reply = send(RestoreKept(project=where(project), choice=choice, scope=scope or "all"))
    emit(reply, "\n".join([f"Restored {len(reply.restored)} entries.", *(f"  {file}" for file in reply.files)]))
