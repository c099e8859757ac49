"""Following targets' patterns through the folders that exist, and no further."""

import fnmatch
import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import chain
from typing import NamedTuple

from echokeep.base.errors import is_utf8
from echokeep.memory.source import NEW_FOLDER, Target
from echokeep.store.queue import Hint

_WILDCARD = re.compile(r"[*?[]")


class Step(NamedTuple):
    """What is left of a pattern on reaching a folder."""

    parts: tuple[str, ...]
    kind: str


@cache
def _any_of(parts: frozenset[str]) -> Callable[[str], object]:
    return re.compile("|".join(map(fnmatch.translate, parts)) or "(?!)", re.IGNORECASE).match


@cache
def _plain_name(part: str) -> str | None:
    """In lower case; None for a part with a wildcard. A leading slash marks a name to be taken exactly."""
    return None if part[0] != "/" and _WILDCARD.search(part) else part.lstrip("/").lower()


def _fits(part: str, name: str) -> bool:
    """For a part that has a wildcard, or the same plain name."""
    if part[0] == "/":
        return part[1:] == name
    return _plain_name(part) is not None or bool(_any_of(frozenset({part}))(name))


@cache
def _steps(parts: tuple[str, ...], kind: str) -> tuple[Step, ...]:
    """`**` may stand for no folder at all, so it is two steps. Cached, so that projects share them."""
    return (Step(parts, kind), *(_steps(parts[1:], kind) if parts[0] == "**" else ()))


class Steps:
    """All that reach one folder. Plain names are looked up, since a folder may have thousands."""

    __slots__ = ("_by_name", "_fits_wildcard")

    def __init__(self, steps: Iterable[Step]) -> None:
        self._by_name: dict[str | None, tuple[Step, ...]] = {}
        for step in set(steps):
            name = _plain_name(step.parts[0])
            self._by_name[name] = (*self._by_name.get(name, ()), step)
        self._fits_wildcard = _any_of(frozenset(step.parts[0] for step in self._by_name.get(None, ())))

    def __iter__(self) -> Iterator[Step]:
        return chain.from_iterable(self._by_name.values())

    def at(self, name: str) -> list[Step]:
        """Those whose next part fits a child of this name."""
        wild = self._by_name[None] if self._fits_wildcard(name) else ()
        return [step for step in (*self._by_name.get(name.lower(), ()), *wild) if _fits(step.parts[0], name)]

    @property
    def awaits_folders(self) -> bool:
        return any(len(step.parts) == 1 for step in self._by_name.get(NEW_FOLDER, ()))


def kinds_of(fitting: Iterable[Step]) -> set[str]:
    """The kinds of observation that a file becomes, if these steps fit its name."""
    return {step.kind for step in fitting if len(step.parts) == 1}


def steps_into(fitting: Iterable[Step]) -> set[Step]:
    """What is left of the patterns inside a folder, if these steps fit its name."""
    return {
        onward
        for parts, kind in fitting
        if len(parts) > 1
        for onward in _steps(parts if parts[0] == "**" else parts[1:], kind)
    }


def _children(folder: str, steps: Steps) -> list[tuple[os.DirEntry[str], list[Step]]]:
    with os.scandir(folder) as listing:
        return [(child, fitting) for child in listing if (fitting := steps.at(child.name))]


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
            children = _children(folder, Steps(steps))
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError as error:
            if is_utf8(folder):
                found.unreadable[folder] = error
            continue
        for child, fitting in children:
            if (kinds := kinds_of(fitting)) and not is_utf8(child.path):
                found.misnamed.add(child.path)
            else:
                found.files.update(Hint(kind, child.path, project_id) for kind in kinds)
            onward = steps_into(fitting)
            if onward and child.is_symlink():
                onward = steps_into(step for step in fitting if step.parts[0] != "**")
            if onward and os.path.isdir(child.path):
                waiting.append((child.path, onward))
    return found
