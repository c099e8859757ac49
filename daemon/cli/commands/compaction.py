"""compact."""

from typing import Annotated

import typer

from daemon.cli.frame import CURATE, DryRun, ProjectOption, command, send, where
from daemon.cli.output import complain, emit, note, say
from echokeep.api.compaction import Compact, Compaction

app = typer.Typer()


def _print_compacted(reply: Compaction, which: str) -> None:
    verb = "would move" if reply.dry_run else "moved"
    for file in reply.files:
        if file.moved:
            say(f"{file.path}: {len(file.moved)} {verb} to {file.archive}")
        if file.backup:
            say(f"  the displaced file is kept as {file.backup}")
        if file.merged_bytes:
            say(f"{file.path}: merged {file.merged_bytes:,} bytes that a writer added during a compaction")
        if file.tangled:
            note(f"{file.path}: {file.tangled} must stay, for a private block or an open code fence")
        if error := file.error:
            complain(error, about=str(file.path))
    say(f"Examined {len(reply.files)} file(s); {reply.moved} {which} entries {verb}.")


@command(app, "compact", CURATE)
def compact(
    retired: Annotated[bool, typer.Option("--retired", help="Also rejected, deprecated and superseded ones.")] = False,
    dry_run: DryRun = False,
    project: ProjectOption = None,
) -> None:
    """Shorten each MEMORY.md by moving its old entries out.

    Archival entries go to its archive folder. This helps agents that read the file whole.
    """
    reply = send(Compact(project=where(project), dry_run=dry_run, retired=retired))
    emit(reply, lambda _: _print_compacted(reply, "archival or retired" if retired else "archival"))
    if any(file.error for file in reply.files):
        raise typer.Exit(1)
