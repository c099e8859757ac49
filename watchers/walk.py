"""Following targets' patterns through the folders that exist, and no further."""

import fnmatch
import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from echokeep.base.errors import is_utf8
from echokeep.memory.source import NEW_FOLDER, Target
from echokeep.store.queue import Hint


class Step(NamedTuple):
    """What is left of a pattern on reaching a folder."""

    parts: tuple[str, ...]
    kind: str


@cache
def _any_of(parts: frozenset[str]) -> Callable[[str], object]:
    return re.compile("|".join(map(fnmatch.translate, parts)) or "(?!)", re.IGNORECASE).match


@cache
def _matcher(part: str) -> Callable[[str], object]:
    # A leading slash, which no pattern's part can hold, marks a name to be taken exactly.
    return part[1:].__eq__ if part[0] == "/" else _any_of(frozenset({part}))


@cache
def _steps(parts: tuple[str, ...], kind: str) -> tuple[Step, ...]:
    """`**` may stand for no folder at all, so it is two steps. Cached, so that projects share them."""
    return (Step(parts, kind), *(_steps(parts[1:], kind) if parts[0] == "**" else ()))


def kinds_of(steps: Iterable[Step], name: str) -> set[str]:
    """The kinds of observation that a file of this name becomes."""
    return {step.kind for step in steps if len(step.parts) == 1 and _matcher(step.parts[0])(name)}


def steps_into(steps: Iterable[Step], name: str) -> set[Step]:
    """What is left of the patterns inside a folder of this name."""
    return {
        onward
        for parts, kind in steps
        if len(parts) > 1 and _matcher(parts[0])(name)
        for onward in _steps(parts if parts[0] == "**" else parts[1:], kind)
    }


def awaits_folders(steps: Iterable[Step]) -> bool:
    return any(step.parts == (NEW_FOLDER,) for step in steps)


def _candidates(folder: str, steps: set[Step]) -> list[os.DirEntry[str]]:
    """The children that some step matches. Most match none, which one pattern shows for all steps at once."""
    parts = {step.parts[0] for step in steps}
    matches = _any_of(frozenset(part for part in parts if part[0] != "/"))
    with os.scandir(folder) as listing:
        return [child for child in listing if matches(child.name) or f"/{child.name}" in parts]


def _starts(targets: list[Target]) -> dict[str, set[Step]]:
    by_root: defaultdict[str, list[Target]] = defaultdict(list)
    for target in targets:
        by_root[str(target.root)].append(target)
    starts: defaultdict[str, set[Step]] = defaultdict(set)
    for root, its_targets in by_root.items():
        folder, missing = root, tuple[str, ...]()
        # A root that is not there yet is awaited from the nearest folder that is.
        while not os.path.isdir(folder):
            folder, name = os.path.split(folder)
            missing = ("/" + name, *missing)
        for target in its_targets:
            for pattern in target.patterns:
                starts[folder].update(_steps((*missing, *pattern.split("/")), target.kind))
    return starts


@dataclass
class Walk:
    files: set[Hint] = field(default_factory=set)
    unreadable: dict[str, OSError] = field(default_factory=dict)
    misnamed: set[str] = field(default_factory=set)  # files whose path is not UTF-8


def walk(targets: list[Target], project_id: int, enter: Callable[[str, set[Step]], object] = lambda *_: None) -> Walk:
    """`enter` is called before a folder is listed, so that a watch set there misses nothing."""
    found = Walk()
    waiting = list(_starts(targets).items())
    while waiting:
        folder, steps = waiting.pop()
        enter(folder, steps)
        try:
            children = _candidates(folder, steps)
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError as error:
            if is_utf8(folder):
                found.unreadable[folder] = error
            continue
        for child in children:
            if (kinds := kinds_of(steps, child.name)) and not is_utf8(child.path):
                found.misnamed.add(child.path)
            else:
                found.files.update(Hint(kind, child.path, project_id) for kind in kinds)
            onward = steps_into(steps, child.name)
            if onward and child.is_symlink():
                onward = steps_into((step for step in steps if step.parts[0] != "**"), child.name)
            if onward and os.path.isdir(child.path):
                waiting.append((child.path, onward))
    return found
