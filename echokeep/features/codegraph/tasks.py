"""The tasks of make, just, Task and npm: those that a text tells its reader to run, and those that a file defines."""

import json
import re
from collections.abc import Iterator
from posixpath import basename
from typing import NamedTuple

_NAME = r"[A-Za-z_][\w:.-]*+"
_START = r"(?:^|(?<=[;&|(]))\s*+(?:[$>] )?(?:sudo |[A-Z_]++=\S*+ )*+"
# With an option that picks another folder or file, the task could be anywhere, and is not matched.
_COMMAND = re.compile(
    rf"{_START}(?P<command>(?:(?P<runner>make|just|task)(?: -j ?\d*+| -s| [A-Z_]++=\S*+)*+"
    rf"|(?:npm|pnpm|yarn|bun) run(?:-script)?(?: -s| --silent)?|(?P<short>pnpm|yarn)|npm(?= (?:test|start)\b))"
    rf" ++(?P<name>{_NAME}))(?=[\s;&|)]|$)"
)
_ELSEWHERE = re.compile(r" (?:-C|-f|-d|--prefix|--directory|--file|--justfile|--taskfile|--dir|--cwd|--if-present)\b")
# Commands of the package managers themselves, which work without a script of that name.
_BUILT_IN = re.compile("add|audit|ci|clean|deploy|dlx|exec|i|init|install|link|pack|publish|run|setup|update|version")
_FILES = {
    "make": re.compile(r"(?:GNU)?makefile(?:\..+)?|.+\.(?:mk|mak|make)", re.IGNORECASE),
    "just": re.compile(r"\.?justfile|.+\.just", re.IGNORECASE),
    "task": re.compile(r"taskfile.*\.ya?ml", re.IGNORECASE),
    "npm": re.compile(r"package\.json"),
}
_MAKE_RULE = re.compile(r"^(?!\t)([^#=:\n]++)::?+(?!=)", re.MULTILINE)
_JUST_RULE = re.compile(r"^(?:(?:alias|mod\??) ++([\w-]++)|@?([\w-]++)[^\n]*?:(?!=))", re.MULTILINE)
_TASK_RULE = re.compile(r"""^ ++["']?([\w:.-]+)["']?:(?:\s|$)""", re.MULTILINE)
# Tasks that cannot be listed without running something.
_OPEN = {
    "make": re.compile(
        r"^(?:[-s]?include\s|\.DEFAULT:|\$[({](?:eval|foreach|call))|^(?!\t)[^#=:\n%$]*+[%$][^=:\n]*+:(?!=)", re.M
    ),
    "just": re.compile(r"^(?:import|set fallback)", re.MULTILINE),
    "task": re.compile(r"^includes:|aliases:|^ ++\S*\*", re.MULTILINE),
}


class Task(NamedTuple):
    runner: str  # `npm` stands for pnpm, yarn and bun too
    name: str
    command: str  # as written
    is_certain: bool  # False for `yarn jest`, which may run a program


class Defined(NamedTuple):
    names: frozenset[str]
    is_complete: bool


def may_invoke(text: str) -> bool:
    return "`" in text and any(f"{runner} " in text for runner in ("make", "just", "task", "npm", "yarn", "bun"))


def invoked(line: str) -> Iterator[Task]:
    """The tasks that one line of shell runs."""
    for found in () if _ELSEWHERE.search(line) else _COMMAND.finditer(line):
        name = found["name"].rstrip(".:")
        if not (found["short"] and _BUILT_IN.fullmatch(name)):
            is_certain = not found["short"] and "." not in name and not found["command"].startswith(("yarn", "bun"))
            yield Task(found["runner"] or "npm", name, found["command"], is_certain)


def runner_of(path: str) -> str | None:
    name = basename(path)
    return next((runner for runner, pattern in _FILES.items() if pattern.fullmatch(name)), None)


def defined(runner: str, text: str) -> Defined:
    if runner == "npm":
        try:
            return Defined(frozenset(json.loads(text).get("scripts", ())), True)
        except (ValueError, AttributeError, TypeError, RecursionError):
            return Defined(frozenset(re.findall(r'"([\w:.-]++)"\s*+:', text)), False)
    if runner == "make":
        names = [name for targets in _MAKE_RULE.findall(text.replace("\\\n", " ")) for name in targets.split()]
    elif runner == "just":
        names = [alias or recipe for alias, recipe in _JUST_RULE.findall(text)]
    else:
        names = _TASK_RULE.findall(text)
    return Defined(frozenset(names), not _OPEN[runner].search(text))


def spellings(task: Task) -> set[str]:
    """The names under which a file may define it: `docs::build` and `docs:build` are `build` in a module."""
    return {task.name} if task.runner in ("npm", "make") else {task.name, task.name.rpartition(":")[2]}
