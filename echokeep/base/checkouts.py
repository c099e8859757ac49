"""Which checkout a folder lies in, and how linked git worktrees belong together. Standard library only."""

import os
import re
from collections.abc import Callable
from pathlib import Path

from echokeep.base.errors import is_utf8

_MARKERS = (".git", ".rune", ".beetl", ".claude/echoes")


def enclosing_root(start: Path, is_known: Callable[[Path], bool] = lambda _: False) -> Path | None:
    """The nearest folder at or above `start` that is known or looks like the top of a checkout.

    A submodule is part of the checkout around it, unless it is known.
    """
    home = Path.home().resolve()
    for folder in (start, *start.parents):
        if is_known(folder):
            return folder
        # The home folder has a .beetl and a .claude/echoes of its own without being a project.
        marked = folder != home and any(os.path.lexists(folder / marker) for marker in _MARKERS)
        if marked and not _is_submodule(folder, home):
            return folder
    return None


def repository_root(start: Path) -> Path | None:
    """The top of the git working tree in which a folder lies, or would lie if it existed."""
    return next((folder for folder in (start, *start.parents) if os.path.lexists(folder / ".git")), None)


def git_folder(root: Path) -> Path:
    """Where git keeps the HEAD and the index of the working tree at `root`."""
    return _pointer(root / ".git", "gitdir: ") or root / ".git"


def _is_submodule(folder: Path, home: Path) -> bool:
    above = repository_root(folder.parent) if os.path.lexists(folder / ".git") else None
    if not above or above in (home, folder) or not os.path.isfile(above / ".gitmodules"):
        return False
    try:
        listed = (above / ".gitmodules").read_bytes()
    except OSError:
        return False
    name = re.escape(os.fsencode(folder.relative_to(above)))
    return bool(re.search(rb'^[ \t]*path[ \t]*=[ \t]*"?%b/?"?[ \t]*\r?$' % name, listed, re.MULTILINE))


def pointer_line(file: str) -> str:
    """The line in one of git's one-line files; empty if there is none."""
    try:
        fd = os.open(file, os.O_RDONLY | os.O_NONBLOCK)
    except OSError:
        return ""
    try:
        # A crash can leave zeros, which no path may hold.
        return os.fsdecode(os.read(fd, 4096).partition(b"\0")[0]).strip()
    except OSError:
        return ""
    finally:
        os.close(fd)


def _pointer(file: Path, prefix: str = "") -> Path | None:
    """The path that such a file holds."""
    line = pointer_line(str(file)).removeprefix(prefix)
    return Path(os.path.realpath(file.parent / line)) if line else None


def main_checkout(root: Path) -> Path:
    """The checkout that `root` is a linked worktree of, else `root` itself."""
    git_dir = _pointer(root / ".git", "gitdir: ")
    if git_dir and git_dir.parent.name == "worktrees" and git_dir.parents[1].name == ".git":
        main = git_dir.parents[2]
        if root in linked_worktrees(main):
            return main
    return root


def linked_worktrees(root: Path) -> set[Path]:
    pointers = (_pointer(file) for file in (root / ".git" / "worktrees").glob("*/gitdir"))
    return {pointer.parent for pointer in pointers if pointer and os.path.isfile(pointer) and is_utf8(str(pointer))}
