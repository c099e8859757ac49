"""backup, restore, export and import."""

import shutil
import sys
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from daemon.cli.frame import OPERATE, RUN, SHARE, DryRun, OnlyProject, command, send, where
from daemon.cli.output import emit, mode, note, say, table
from echokeep.api.backups import BackUp, Export, Exported, Import, Imported, Restored
from echokeep.base.errors import usage_error
from echokeep.base.home import Home

if TYPE_CHECKING:
    from echokeep.store.backups import Backup

app = typer.Typer()


def _print_backups(backups: list["Backup"]) -> None:
    rows = ((b.taken_at, b.reason, f"{b.bytes:,}", b.path) for b in backups)
    table(("Taken", "Reason", "Bytes", "Path"), rows, empty="No backups. Take one with `echokeep backup`.")


@command(app, "backup", OPERATE)
def backup(
    file: Annotated[str | None, typer.Argument(help="A new file; by default one in the backups folder.")] = None,
    listing: Annotated[bool, typer.Option("--list", help="List the backups instead, newest first.")] = False,
) -> None:
    """Copy the store, and check the copy.

    The daemon keeps working meanwhile.
    """
    if not listing:
        reply = send(BackUp(file=file and where(file)))
        emit(reply, f"Backed up to {reply.path} ({reply.bytes:,} bytes).")
        return
    if file:
        raise usage_error("--list takes no file", fix="Leave out one of the two.")
    # No operation: the list is needed most when the store does not open.
    from echokeep.store.backups import listed

    found = listed(Home.from_environment().store)
    emit({"backups": found}, lambda _: _print_backups(found))


def _print_restored(reply: Restored) -> None:
    say(f"Restored {reply.backup}: {reply.entries} entries in {reply.projects} project(s).")
    if reply.replaced:
        say(f"The store that it replaced is kept as {reply.replaced}.")


@command(app, "restore", OPERATE)
def restore(
    file: Annotated[str | None, typer.Argument(help="A backup; by default the newest that is sound.")] = None,
) -> None:
    """Replace the store with a backup. Stop the daemon first.

    Every file is then read again.
    """
    from daemon import repair

    emit(repair.restore(Home.from_environment(), Path(where(file)) if file else None), _print_restored)


def _counted(reply: Exported | Imported) -> str:
    return ", ".join(f"{kind}: {count}" for kind, count in reply.lines.items()) or "nothing"


@command(app, "export", SHARE)
def export(
    file: Annotated[str | None, typer.Argument(help="A new file; by default standard output.")] = None,
    project: OnlyProject = None,
) -> None:
    """Write the memory as JSON lines, for another machine.

    Entries take along their ids, counters, verdicts, links and history.
    """
    only = project and where(project)
    if file and file != "-":
        reply = send(Export(file=where(file), only=only))
        emit(reply, f"Exported to {reply.path} ({_counted(reply)}).")
        return
    if mode.json:
        raise usage_error("with --json the export needs a file", fix="Name one, or leave out --json.")
    # Beside the store: the daemon may have a /tmp of its own.
    home = Home.from_environment()
    home.create()
    with (
        tempfile.TemporaryDirectory(prefix=".export-", dir=home.data_dir) as folder,
        open(send(Export(file=f"{folder}/export", only=only)).path, "rb") as lines,
    ):
        shutil.copyfileobj(lines, sys.stdout.buffer)


def _print_imported(reply: Imported) -> None:
    if reply.dry_run:
        say(f"The file can be imported ({_counted(reply)}).")
    else:
        say(f"Added {reply.added} entries; {reply.matched} were here already ({_counted(reply)}).")
    if reply.forgotten or reply.erased:
        say(f"Forgotten entries: {reply.forgotten} left out, {reply.erased} erased from this store.")
    if reply.left_out:
        others = ", ".join(f"{name} ({count})" for name, count in sorted(reply.left_out.items()))
        note(f"It also holds notes of {others}. Run the import in each of those projects too.")
    for path in reply.missing_projects:
        note(f"{path} is not here. If it has moved, run `echokeep project merge OLD NEW` after the import.")


@command(app, "import", RUN)
def import_file(
    file: Annotated[
        str, typer.Argument(help="An export, Markdown notes (a file or a folder), memory.jsonl or claude-mem.db.")
    ],
    project: Annotated[
        str | None,
        typer.Option(
            metavar="PATH", help="The project to fill. By default this one, or where an export's project was."
        ),
    ] = None,
    name: Annotated[
        str | None,
        typer.Option("--from", metavar="NAME", help="The project's name in claude-mem, if not its folder's."),
    ] = None,
    dry_run: DryRun = False,
) -> None:
    """Bring in another memory tool's notes, or an export.

    Nothing is doubled, and no file is written.
    """
    into = project and where(project)
    emit(send(Import(file=where(file), into=into, folder=where(None), name=name, dry_run=dry_run)), _print_imported)
