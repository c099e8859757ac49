"""The command line's entry point."""

import os
import sys
from io import TextIOWrapper
from typing import Annotated

import typer
from typer.core import TyperGroup
from typer.exceptions import TyperException

from daemon.cli import commands, output
from daemon.cli.frame import PANELS
from echokeep import __version__
from echokeep.base.discovery import modules, modules_containing
from echokeep.base.errors import explain, usage_error

# These lead their groups in `--help`.
_FIRST = (
    *("search", "save", "review", "ui"),
    *("setup", "project", "service", "run", "import"),
    *("deliveries", "why", "when", "guard", "guards", "feedback"),
    *("list", "show", "ask"),
    *("edit", "verify", "reject", "deprecate", "undo", "forget"),
    *("status", "logs"),
    "beetl",
)


class _ByTask(TyperGroup):
    """Typer would list every group of commands after the plain ones, whatever its panel."""

    def list_commands(self, ctx: object) -> list[str]:
        def place(name: str) -> tuple[int, int]:
            panel = getattr(self.commands[name], "rich_help_panel", "")
            return PANELS.index(panel), (*_FIRST, name).index(name)

        return sorted(self.commands, key=place)


def _version(asked: bool) -> None:
    if asked:
        print(f"echokeep {__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Tells your coding agents the right lesson at the moment they act, and keeps their memory in order.

    To start, run `echokeep setup` in a project. `echokeep COMMAND --help` explains a command.
    """


def build(first_word: str = "") -> typer.Typer:
    root = typer.Typer(cls=_ByTask, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode="markdown")
    root.callback()(_root)
    for module in modules_containing(commands.__name__, f'(app, "{first_word}"') or modules(commands.__name__):
        root.registered_commands += module.app.registered_commands
        root.registered_groups += module.app.registered_groups
    return root


def run_cli(arguments: list[str]) -> int:
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a terminal need not have every character
    output.mode.json = "--json" in arguments[: arguments.index("--") if "--" in arguments else None]
    # `--json` belongs to each command, but is taken in front of it too.
    if arguments[:1] == ["--json"] and len(arguments) > 1:
        arguments = [*arguments[1:], "--json"]
    try:
        code = build(arguments[0] if arguments else "")(arguments, prog_name="echokeep", standalone_mode=False)
        sys.stdout.flush()
    except (KeyboardInterrupt, typer.Abort):
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except TyperException as error:
        context = getattr(error, "ctx", None)
        if message := error.format_message():
            output.fail(usage_error(message, fix=f"See `{context.command_path if context else 'echokeep'} --help`."))
        return 2
    except Exception as error:
        problem = explain(error)
        output.fail(problem)
        return 2 if problem.code == "BAD_USAGE" else 1
    return code if isinstance(code, int) else 0
