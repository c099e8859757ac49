"""mcp and hook: the commands that an agent's harness runs."""

import os
from typing import Annotated

import typer

from daemon.cli.frame import RUN, ProjectOption, command, where
from daemon.hooks.main import DEADLINES, run_hook

app = typer.Typer()


@command(app, "mcp", RUN)
def mcp(project: ProjectOption = None) -> None:
    """Serve the MCP tools on stdio. An editor starts this; `setup` tells it how."""
    from daemon.mcp.server import serve

    serve(where(project or os.environ.get("CLAUDE_PROJECT_DIR")))


@command(app, "hook", RUN)
def hook(event: Annotated[str, typer.Argument(help=f"One of {', '.join(DEADLINES)}.")]) -> None:
    """Answer one of Claude Code's hooks, given its JSON on stdin."""
    raise typer.Exit(run_hook([event]))
