"""mcp and hook: the commands that an agent's client runs."""

from typing import Annotated

import typer

from daemon.cli.frame import RUN, ProjectOption, command
from daemon.hooks.main import DEADLINES, run_hook

app = typer.Typer()


@command(app, "mcp", RUN)
def mcp(
    project: ProjectOption = None,
    tools: Annotated[
        str, typer.Option(metavar="GROUPS", help="all, auto for those in use, or groups with commas.")
    ] = "all",
    client: Annotated[str | None, typer.Option(metavar="NAME", help="Who is calling, for `doctor`.")] = None,
) -> None:
    """Serve the MCP tools on stdio. Your client runs this.

    `setup` tells it how.
    """
    from daemon.mcp.relay import relay_for

    relay_for(project, tools, client).run()


@command(app, "hook", RUN)
def hook(
    event: Annotated[str, typer.Argument(help=f"One of {', '.join(DEADLINES)}.")],
    client: Annotated[str, typer.Option(metavar="NAME", help="claude, codex, gemini, opencode or cursor.")] = "claude",
) -> None:
    """Answer a hook, given its JSON on stdin. Your client runs this."""
    raise typer.Exit(run_hook([event, client]))
