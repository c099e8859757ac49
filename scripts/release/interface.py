"""A public interface as sets of facts, so that keeping a promise is being a superset."""

import json
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

# From a subject, such as `command: plan get`, to what holds for it, such as `--json`.
Interface = dict[str, set[str]]

_TYPES = {bool: "boolean", int: "number", float: "number", str: "string", list: "array", dict: "object"}
# A release's own modules describe its command line, hidden options included.
_COMMANDS = """
import json, typer.main
from daemon.cli.main import build

def walk(name, command):
    yield name, [
        {
            "flags": [*p.opts, *p.secondary_opts] if p.param_type_name == "option" else [],
            "switch": getattr(p, "is_flag", False),
            "many": p.multiple or p.nargs == -1,
            "required": p.required,
            "choices": list(getattr(p.type, "choices", ())),
        }
        for p in command.params
    ]
    for word, child in getattr(command, "commands", {}).items():
        yield from walk(f"{name} {word}", child)

print(json.dumps(dict(walk("echokeep", typer.main.get_command(build())))))
"""


def shape(value: object, path: str = "") -> Iterator[str]:
    """Each key's path, and unless it is null its type: `results[].id` and `results[].id:string`."""
    if path:
        yield path
        if value is not None:
            yield f"{path}:{_TYPES[type(value)]}"
    if isinstance(value, dict):
        for key, item in value.items():
            # A date, an id or a path as a key is data.
            name = key if re.fullmatch(r"[A-Za-z_]+(256)?", key) else "*"
            yield from shape(item, f"{path}.{name}" if path else name)
    elif isinstance(value, list):
        for item in value:
            yield from shape(item, f"{path}[]")


def commands(checkout: Path) -> Interface:
    listed = subprocess.run([sys.executable, "-c", _COMMANDS], cwd=checkout, check=True, stdout=subprocess.PIPE)
    found: Interface = {}
    for name, parameters in json.loads(listed.stdout).items():
        facts, required, position = set(), [], 0
        for parameter in parameters:
            position += not parameter["flags"]
            labels = parameter["flags"] or [f"argument{position}"]
            required += labels[:1] * parameter["required"]
            for label in labels:
                facts.add(f"{label}:{'switch' if parameter['switch'] else 'value'}")
                facts.update(f"{label}={choice}" for choice in parameter["choices"])
                facts.update([f"{label}:many"] * parameter["many"])
        found[f"command: {name}"] = facts | _requires(required)
    return found


def _requires(names: list[str]) -> set[str]:
    return {f"requires={name}" for name in names}


def tool(schema: dict[str, Any]) -> set[str]:
    """An MCP tool's arguments, with the types and choices that each takes."""

    def accepted(name: str, part: dict[str, Any]) -> Iterator[str]:
        if "$ref" in part:
            part = schema["$defs"][part["$ref"].rpartition("/")[2]]
        if "type" in part:
            yield f"{name}:{part['type']}"
        yield from (f"{name}={choice}" for choice in part.get("enum", ()))
        for option in part.get("anyOf", ()):
            yield from accepted(name, option)
        if "items" in part:
            yield from accepted(f"{name}[]", part["items"])

    facts = {fact for name, part in schema["properties"].items() for fact in accepted(name, part)}
    return facts | _requires(schema.get("required", []))


def documented(checkout: Path) -> Interface:
    """The log events and error codes in the manual's tables, which tests/test_docs.py holds equal to the code's."""
    text = "".join(page.read_text() for page in (checkout / "docs").rglob("*.md"))
    names = re.findall(r"^\| `([^`]+)` \|", text, re.MULTILINE)
    return {
        "log events": {name for name in names if re.fullmatch(r"[a-z_]+\.[a-z_]+", name)},
        "error codes": {name for name in names if re.fullmatch(r"[A-Z][A-Z0-9_]+", name)},
    }


def settings(checkout: Path) -> str:
    """A config.toml that sets every setting to its default, from the generated reference."""
    page = (checkout / "docs/settings.md").read_text()
    rows = re.findall(r"^## (\[\w+\])$|^\| `(\w+)` \| `([^`]*)` \|", page, re.MULTILINE)
    return "".join(f"\n{table}\n" if table else f"{key} = {value}\n" for table, key, value in rows).lstrip()


def broken(released: Interface, today: Interface) -> list[str]:
    """What a program written against the release would trip over."""
    found = []
    for subject, facts in released.items():
        if subject not in today:
            found.append(f"{subject} is gone")
            continue
        # Requirements run the other way: one may go, and none may come.
        found += [f"{subject} lost {fact}" for fact in facts - today[subject] if not fact.startswith("requires=")]
        found += [f"{subject} now {fact}" for fact in today[subject] - facts if fact.startswith("requires=")]
    return sorted(found)


def dumps(interface: Interface) -> str:
    lines = []
    for subject, facts in sorted(interface.items()):
        typed = {fact.rpartition(":")[0] for fact in facts}
        lines += [subject, *(f"  {fact}" for fact in sorted(facts - typed))]
    return "\n".join(lines) + "\n"


def loads(text: str) -> Interface:
    blocks = (block.split("\n  ") for block in re.split(r"\n(?! )", text.strip()))
    return {subject: set(facts) for subject, *facts in blocks}
