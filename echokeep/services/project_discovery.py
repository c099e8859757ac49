"""Looking through folders for projects that are worth tending."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from echokeep.base.checkouts import main_checkout, pointer_line
from echokeep.base.errors import EchokeepError
from echokeep.features.beetl.sessions import has_sessions
from echokeep.features.beetl.settings import BeetlSettings
from echokeep.memory.checkout_files import NOT_ENTERED, list_checkout
from echokeep.memory.context import Context
from echokeep.sources.claude.layout import IN_PROJECT
from echokeep.sources.decisions.indexing import is_record
from echokeep.sources.echoes.layout import ECHO_FOLDERS
from echokeep.sources.instructions.layout import classify

_CLIENT_FOLDERS = {".claude", ".cursor", ".github"}
_LANDMARKS = ("CLAUDE.md", "rules", "memory", "agent-memory", "copilot-instructions.md", "instructions")


@dataclass
class Discovered:
    projects: dict[Path, set[str]] = field(default_factory=dict)  # each with what it holds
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


def _documents(root: Path) -> set[str]:
    """The kinds of Markdown that agents are given in a project."""
    listed = list_checkout(root)
    files = [*listed.files, *(name for name in listed.ignored if "/" not in name)]
    holds = {
        "instructions": any(map(classify, files)),
        "claude": any(name.startswith(tuple(f"{folder}/" for folder in IN_PROJECT)) for name in files),
        "decisions": any(map(is_record, files)),
    }
    return {kind for kind, held in holds.items() if held}


def _is_top(folder: Path, names: list[str], top: Path, tops: set[Path]) -> bool:
    """Whether this is a checkout, or outside git the outermost folder with instructions. Nested files are its own."""
    below = folder.relative_to(top).parts
    # Hidden folders, Go's module cache and submodules hold other people's repositories.
    if folder == Path.home().resolve() or any(part.startswith(".") or "@v" in part for part in below):
        return False
    if ".git" in names:
        return "/modules/" not in pointer_line(f"{folder}/.git") or not below
    inside = [f"{name}/{child}" for name in _CLIENT_FOLDERS.intersection(names) for child in _LANDMARKS]
    has_instructions = any(map(classify, names)) or any(os.path.exists(folder / path) for path in inside)
    return has_instructions and tops.isdisjoint(folder.parents)


def find_projects(ctx: Context, folders: Iterable[str]) -> Discovered:
    """Every project at any depth. Links to folders are not followed, and a worktree stands for its project."""
    found = Discovered()
    markers = {".rune", ".claude", ".beetl", ctx.settings.of(BeetlSettings).session_glob.partition("/")[0]}

    def skip(error: OSError) -> None:
        found.skipped[error.filename] = str(error.strerror)

    for top in (Path(folder).resolve() for folder in folders):
        if not top.is_dir():
            raise EchokeepError("PROJECT_MISSING", "no such folder", fix="Check the path.", path=top)
        tops: set[Path] = set()
        for folder, children, files in os.walk(top, onerror=skip):
            if ctx.stopping.is_set():
                raise EchokeepError("DAEMON_STOPPED", "the search was cut short", fix="Run the command again.")
            if markers.intersection(children) and (holds := _holds(ctx, Path(folder))):
                found.projects.setdefault(main_checkout(Path(folder)), set()).update(holds)
            if _is_top(Path(folder), [*children, *files], top, tops):
                tops.add(Path(folder))
                if holds := _documents(Path(folder)):
                    found.projects.setdefault(main_checkout(Path(folder)), set()).update(holds)
            children[:] = [name for name in children if name not in NOT_ENTERED and "pyvenv.cfg" not in files]
    # Neither the store nor JSON can hold such a path.
    for path in [path for path in found.projects if _readable(path) != str(path)]:
        del found.projects[path]
        found.skipped[str(path)] = "its name is not UTF-8"
    found.skipped = {_readable(path): reason for path, reason in found.skipped.items()}
    return found


def _readable(path: Path | str) -> str:
    return os.fsencode(path).decode(errors="replace")
