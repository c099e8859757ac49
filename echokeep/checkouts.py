"""Which checkout a folder lies in, and how linked git worktrees belong together. Standard library only."""

import os
from collections.abc import Callable
from pathlib import Path

_MARKERS = (".git", ".rune", ".beetl", ".claude/echoes")


def enclosing_root(start: Path, is_known: Callable[[Path], bool] = lambda _: False) -> Path | None:
    """The nearest folder at or above `start` that is known or looks like the top of a checkout."""
    home = Path.home().resolve()
    for folder in (start, *start.parents):
        if is_known(folder):
            return folder
        # The home folder has a .beetl and a .claude/echoes of its own without being a project.
        if folder != home and any(os.path.lexists(folder / marker) for marker in _MARKERS):
            return folder
    return None


def _pointer(file: Path, prefix: str = "") -> Path | None:
    """The path that one of git's one-line pointer files holds."""
    if not os.path.isfile(file):
        return None
    try:
        line = os.fsdecode(file.read_bytes()).strip()
    except OSError:
        return None
    return Path(os.path.realpath(file.parent / line.removeprefix(prefix)))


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
    return {pointer.parent for pointer in pointers if pointer and os.path.isfile(pointer)}
