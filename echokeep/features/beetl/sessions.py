"""Which files are sessions, and which sessions are finished."""

import os
from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from unicodedata import normalize

from echokeep.features.beetl.formats import PROJECT_CONFIG
from echokeep.features.beetl.settings import BeetlSettings


def is_finished(status: str | None, settings: BeetlSettings) -> bool:
    """`Won't fix`, `wont-fix` and `WONTFIX` are one status."""
    return _letters(status or "") in map(_letters, settings.terminal_statuses)


def _letters(status: str) -> str:
    return "".join(filter(str.isalnum, normalize("NFKC", status).casefold()))


def _fits(name: str, part: str) -> bool:
    return fnmatchcase(name.lower(), part.lower())


def _matches(names: Sequence[str], parts: Sequence[str]) -> bool:
    if not names or not parts:
        return not names and not parts
    if parts[0] == "**":
        return any(_matches(names[skipped:], parts[1:]) for skipped in range(len(names)))
    return _fits(names[0], parts[0]) and _matches(names[1:], parts[1:])


def matches_glob(file: str, settings: BeetlSettings) -> bool:
    """`file` is a path below a checkout."""
    return _matches(file.split("/"), settings.session_glob.split("/"))


def is_session(file: str, settings: BeetlSettings) -> bool:
    # Editors and macOS leave dot files, such as `.#a.json` and `._a.json`, beside the real one.
    return matches_glob(file, settings) and not os.path.basename(file).startswith(".") and file != PROJECT_CONFIG


def has_sessions(folder: Path, settings: BeetlSettings) -> bool:
    """Whether a file below the folder fits the session glob. Only folders that the glob leads through are listed."""
    waiting = [("", settings.session_glob.split("/"))]
    while waiting:
        below, (part, *rest) = waiting.pop()
        try:
            with os.scandir(folder / below) as listing:
                children = list(listing)
        except OSError:
            continue
        if part == "**":
            waiting += [(f"{below}{c.name}/", [part, *rest]) for c in children if c.is_dir(follow_symlinks=False)]
            waiting.append((below, rest))
        elif rest:
            waiting += [(f"{below}{child.name}/", rest) for child in children if _fits(child.name, part)]
        elif any(is_session(below + child.name, settings) and os.path.isfile(child) for child in children):
            return True
    return False
