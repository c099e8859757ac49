"""Looking through folders for projects that are worth tending."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from echokeep.base.checkouts import main_checkout
from echokeep.base.errors import EchokeepError
from echokeep.features.beetl.sessions import has_sessions
from echokeep.features.beetl.settings import BeetlSettings
from echokeep.memory.context import Context
from echokeep.sources.echoes.layout import ECHO_FOLDERS

# They hold other people's code or no code at all, and are most of the folders on a disk.
_NOT_ENTERED = frozenset({".git", ".hg", ".svn", ".cache", ".Trash", "__pycache__", "node_modules", "site-packages"})


@dataclass
class Discovered:
    projects: dict[Path, set[str]] = field(default_factory=dict)  # with `echoes`, `beetl` or both
    skipped: dict[str, str] = field(default_factory=dict)  # with the reason


def _holds(ctx: Context, folder: Path) -> set[str]:
    # The user's own ~/.claude and ~/.beetl do not make the folder around them a project.
    personal = (ctx.home.claude_dir, ctx.home.beetl_dir)
    echoes = [folder / name for name in ECHO_FOLDERS if os.path.isdir(folder / name)]
    holds = {
        "echoes": any(path.parent.resolve() not in personal for path in echoes),
        "beetl": (folder / ".beetl").resolve() not in personal and has_sessions(folder, ctx.settings.of(BeetlSettings)),
    }
    return {kind for kind, held in holds.items() if held}


def find_projects(ctx: Context, folders: Iterable[str]) -> Discovered:
    """Every project at any depth. Links to folders are not followed, and a worktree stands for its project."""
    found = Discovered()
    markers = {".rune", ".claude", ".beetl", ctx.settings.of(BeetlSettings).session_glob.partition("/")[0]}

    def skip(error: OSError) -> None:
        found.skipped[error.filename] = str(error.strerror)

    for top in (Path(folder).resolve() for folder in folders):
        if not top.is_dir():
            raise EchokeepError("PROJECT_MISSING", "no such folder", fix="Check the path.", path=top)
        for folder, children, _ in os.walk(top, onerror=skip):
            if ctx.stopping.is_set():
                raise EchokeepError("DAEMON_STOPPED", "the search was cut short", fix="Run the command again.")
            if markers.intersection(children) and (holds := _holds(ctx, Path(folder))):
                found.projects.setdefault(main_checkout(Path(folder)), set()).update(holds)
            children[:] = [name for name in children if name not in _NOT_ENTERED]
    # Neither the store nor JSON can hold such a path.
    for path in [path for path in found.projects if _readable(path) != str(path)]:
        del found.projects[path]
        found.skipped[str(path)] = "its name is not UTF-8"
    found.skipped = {_readable(path): reason for path, reason in found.skipped.items()}
    return found


def _readable(path: Path | str) -> str:
    return os.fsencode(path).decode(errors="replace")
