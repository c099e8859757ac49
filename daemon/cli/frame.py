"""What every command shares: `--json`, `--project`, `--yes`, and calling an operation."""

import functools
import inspect
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Literal, TypeVar

import typer

from daemon import client
from daemon.cli import output
from daemon.protocol import MAX_REQUEST_BYTES, request_too_large
from echokeep.api.messages import Request
from echokeep.base.errors import EchokeepError
from echokeep.base.files import decode

# The groups of `--help`, in order.
PANELS = (
    DAILY := "Every day",
    RUN := "Set up",
    DELIVER := "What agents are told",
    FIND := "Entries, code and plans",
    CURATE := "Correct and tidy",
    SHARE := "Share",
    OPERATE := "The daemon and its store",
    INTEGRATIONS := "Integrations",
)

Answer = TypeVar("Answer")
ProjectOption = Annotated[
    str | None, typer.Option("--project", metavar="PATH", help="The project; by default the one you are in.")
]
OnlyProject = Annotated[
    str | None, typer.Option("--project", metavar="PATH", help="Only this project; by default all.")
]
ScopeOption = Annotated[
    Literal["project", "global", "all"] | None,
    typer.Option(case_sensitive=False, help="This project, the global scope, or both."),
]
ContextFiles = Annotated[
    list[str] | None, typer.Option(metavar="FILE", help="Favour entries about this file. Can be repeated.")
]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Say what would change, and change nothing.")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask for confirmation.")]
EntryId = Annotated[str, typer.Argument(metavar="ID", help="An entry's id, or its first characters.")]
_JSON = inspect.Parameter(
    "as_json",
    inspect.Parameter.KEYWORD_ONLY,
    default=False,
    annotation=Annotated[bool, typer.Option("--json", help="Print one JSON object.")],
)


def command(app: typer.Typer, name: str, panel: str | None = None) -> Callable[[Callable[..., None]], None]:
    """Register a command and give it `--json`. A top-level command names its panel of `--help`."""

    def register(function: Callable[..., None]) -> None:
        @functools.wraps(function)
        def run(*, as_json: bool, **arguments: object) -> None:
            output.mode.json = as_json
            function(**arguments)

        signature = inspect.signature(function)
        run.__signature__ = signature.replace(parameters=[*signature.parameters.values(), _JSON])  # type: ignore[attr-defined]
        run.__annotations__ = function.__annotations__ | {_JSON.name: _JSON.annotation}
        app.command(name, rich_help_panel=panel)(run)

    return register


def group(app: typer.Typer, name: str, panel: str, summary: str, *, same_as: typer.Typer | None = None) -> typer.Typer:
    """Register a group of commands. `same_as` makes it a second name for another group, which `--help` leaves out."""
    commands = same_as or typer.Typer(no_args_is_help=True)
    app.add_typer(commands, name=name, help=summary, rich_help_panel=panel, hidden=same_as is not None)
    return commands


def where(path: str | None) -> str:
    """A path as the daemon needs it, which has another working directory. None is this folder."""
    return os.path.abspath(os.path.expanduser(path or "."))


def send(request: Request[Answer]) -> Answer:
    """Have an operation answered, with a progress bar if it takes long."""
    with output.progress_bar() as progress:
        return client.send(request, progress)


def read_stdin() -> str:
    """Reads no further than a request can hold, so that an endless pipe is refused."""
    data = sys.stdin.buffer.read(MAX_REQUEST_BYTES + 1)
    if len(data) > MAX_REQUEST_BYTES:
        raise request_too_large()
    return decode(data, Path("stdin"))


def is_interactive() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()


def require_confirmation(question: str, *, yes: bool) -> None:
    """Return only if a person agrees on a terminal, or `--yes` was given."""
    if yes:
        return
    if not is_interactive():
        raise EchokeepError(
            "CONFIRMATION_NEEDED",
            "this needs a person's confirmation",
            fix="Run it on a terminal, or pass --yes.",
        )
    if not typer.confirm(output.printable(question), err=True):
        raise EchokeepError("CANCELLED", "cancelled; nothing was changed", fix="Run it again to go ahead.")
