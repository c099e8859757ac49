"""Writes docs/settings.md and docs/commands.md from the code: python -m scripts.reference"""

import ast
import inspect
import json
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

import typer.main

from daemon.cli.frame import PANELS
from daemon.cli.main import build
from echokeep.base.section import Section
from echokeep.services.settings import defaults

DOCS = Path(__file__).resolve().parents[1] / "docs"
# What stands above this line in each page is written by hand.
MARK = "<!-- Generated from here on by `python -m scripts.reference`. -->\n"


def _cell(text: str) -> str:
    return " ".join(text.split()).replace("|", "\\|")


def meanings(section: Section) -> dict[str, str]:
    """Each setting's docstring. Pydantic can read them too, but would parse the source at every start."""
    found = {}
    for statement, following in pairwise(ast.parse(inspect.getsource(type(section))).body[0].body):  # type: ignore[attr-defined]
        match statement, following:
            case ast.AnnAssign(target=ast.Name(id=key)), ast.Expr(value=ast.Constant(value=str(meaning))):
                found[key] = meaning
    return {key: found.get(key, "") for key in type(section).model_fields}


def settings() -> Iterator[str]:
    for name, section in defaults():
        yield from ("", f"## [{name}]", "", "| key | default | meaning |", "|---|---|---|")
        for key, meaning in meanings(section).items():
            yield f"| `{key}` | `{_cell(json.dumps(getattr(section, key)))}` | {_cell(meaning)} |"


def _rows(name: str, command: Any) -> Iterator[str]:
    for word, child in getattr(command, "commands", {}).items():
        yield from _rows(f"{name} {word}", child)
    if not hasattr(command, "commands"):
        words = [name]
        for parameter in command.params:
            if parameter.param_type_name == "argument":
                label = (parameter.metavar or parameter.name.upper()).strip("[].") + "…" * (parameter.nargs == -1)
                words.append(label if parameter.required else f"[{label}]")
        options = [p.opts[0] for p in command.params if p.param_type_name == "option" and not p.hidden]
        flags = " ".join(f"`{flag}`" for flag in options if flag not in ("--json", "--project"))
        yield f"| `{_cell(' '.join(words))}` | {_cell(command.help)} | {flags} |"


def commands() -> Iterator[str]:
    root: Any = typer.main.get_command(build())
    for panel in PANELS:
        yield from ("", f"## {panel}", "", "| command | what it does | options |", "|---|---|---|")
        for name in root.list_commands(None):
            if (command := root.commands[name]).rich_help_panel == panel and not command.hidden:
                yield from _rows(name, command)


def pages() -> dict[Path, str]:
    generated = {DOCS / "settings.md": settings(), DOCS / "commands.md": commands()}
    return {
        path: path.read_text().partition(MARK)[0] + MARK + "\n".join(lines) + "\n" for path, lines in generated.items()
    }


if __name__ == "__main__":
    for page, text in pages().items():
        page.write_text(text)
