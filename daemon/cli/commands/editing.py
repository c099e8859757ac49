"""edit."""

import os
import shlex
import subprocess
import tempfile
from pathlib import Path
from typing import Annotated

import typer

from daemon.cli.frame import CURATE, EntryId, ProjectOption, command, is_interactive, read_stdin, send, where
from daemon.cli.output import emit, note, say
from echokeep.api.editing import Edit, Edited
from echokeep.api.search import Show
from echokeep.base.errors import EchokeepError, usage_error
from echokeep.base.files import decode

app = typer.Typer()


def _in_editor(text: str) -> str:
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR") or "vi"
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "entry.md"
        file.write_text(f"{text}\n", encoding="utf-8")
        # As in git, the variable may hold arguments too.
        if subprocess.run(["/bin/sh", "-c", f"{editor} {shlex.quote(str(file))}"], check=False).returncode:
            raise EchokeepError("CANCELLED", "the editor failed; nothing was changed", fix="Check $EDITOR.")
        return decode(file.read_bytes(), file)


def _print_edited(reply: Edited) -> None:
    say(f"Edited {reply.entry.id} in {reply.entry.path}" if reply.changed else "No change.")
    if reply.backup:
        say(f"  the displaced file is kept as {reply.backup}")


@command(app, "edit", CURATE)
def edit(
    entry_id: EntryId,
    text: Annotated[str | None, typer.Argument(help="The new text; `-` reads stdin. By default $EDITOR opens.")] = None,
    title: Annotated[str | None, typer.Option(help="A new title.")] = None,
    until: Annotated[str | None, typer.Option(metavar="DATE", help="Its last day, or `none`.")] = None,
    project: ProjectOption = None,
) -> None:
    """Change an entry that echokeep saved.

    It keeps its id and its history.
    """
    content = read_stdin() if text == "-" else text
    request = Edit(project=where(project), id=entry_id, content=content, title=title, until=until)
    if in_editor := content is None and title is None and until is None:
        if not is_interactive():
            raise usage_error("there is nothing to change", fix="Give the new text, --title or --until.")
        request.seen = send(Show(project=request.project, id=entry_id, record=False)).content
        request.content = _in_editor(request.seen)
    try:
        emit(send(request), _print_edited)
    except EchokeepError:
        if in_editor:
            note(f"Your text was:\n\n{request.content}")
        raise
