"""backup and restore."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from daemon.cli.frame import OPERATE, Reply, call, command, where
from daemon.cli.output import emit, say, table
from echokeep.errors import usage_error
from echokeep.home import Home

app = typer.Typer()


def _print_backups(reply: Reply) -> None:
    rows = ((b["taken_at"], b["reason"], f"{b['bytes']:,}", b["path"]) for b in reply["backups"])
    table(("Taken", "Reason", "Bytes", "Path"), rows, empty="No backups. Take one with `echokeep backup`.")


@command(app, "backup", OPERATE)
def backup(
    file: Annotated[str | None, typer.Argument(help="A new file; by default one in the backups folder.")] = None,
    listing: Annotated[bool, typer.Option("--list", help="List the backups instead, newest first.")] = False,
) -> None:
    """Copy the store and check the copy. The daemon keeps working."""
    if not listing:
        reply = call("backup", file=file and where(file))
        emit(reply, f"Backed up to {reply['path']} ({reply['bytes']:,} bytes).")
        return
    if file:
        raise usage_error("--list takes no file", fix="Leave out one of the two.")
    # No operation: the list is needed most when the store does not open.
    from echokeep.store.backups import listed

    found = listed(Home.from_environment().store)
    emit({"backups": [asdict(each) | {"path": str(each.path)} for each in found]}, _print_backups)


def _print_restored(reply: Reply) -> None:
    say(f"Restored {reply['backup']}: {reply['entries']} entries in {reply['projects']} project(s).")
    if reply["replaced"]:
        say(f"The store that it replaced is kept as {reply['replaced']}.")


@command(app, "restore", OPERATE)
def restore(
    file: Annotated[str | None, typer.Argument(help="A backup; by default the newest that is sound.")] = None,
) -> None:
    """Replace the store with a backup, and read every file again. Stop the daemon first."""
    from daemon import repair

    emit(repair.restore(Home.from_environment(), Path(where(file)) if file else None), _print_restored)
