"""ui."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from daemon.cli.frame import DAILY, ProjectOption, command, where
from daemon.cli.output import emit

app = typer.Typer()


@command(app, "ui", DAILY)
def ui(
    no_open: Annotated[bool, typer.Option("--no-open", help="Only print the address.")] = False,
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="0 takes any free port.")] = 0,
    project: ProjectOption = None,
) -> None:
    """See and steer the memory on a local page, until Ctrl-C."""
    from daemon.web.server import serve

    def announce(url: str) -> None:
        emit({"url": url}, f"echokeep is at {url}\nThat address is a key to your memory. Ctrl-C stops the page.")
        sys.stdout.flush()

    serve(port, Path(where(project)).resolve(), announce, open_browser=not no_open)
