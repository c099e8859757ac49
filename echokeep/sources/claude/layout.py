"""Where Claude Code keeps its memory. A folder's name is lossy, so we only go from a project to it."""

import os
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from echokeep.base.checkouts import pointer_line
from echokeep.base.home import Home
from echokeep.memory.checkout_files import listing
from echokeep.memory.context import Context
from echokeep.memory.projects import is_available
from echokeep.sources.claude import configured, sql
from echokeep.store import projects
from echokeep.store.projects import Project

KIND = "claude"
INDEX = "MEMORY.md"
# Relative to a checkout. Subagents have a folder each in the last two.
IN_PROJECT = (".claude/memory", ".claude/agent-memory", ".claude/agent-memory-local")
_LONGEST_NAME = 200


class Root(NamedTuple):
    """A folder of memory files, which may not exist yet."""

    folder: Path
    within: Path  # where a link may lead
    label: str = ""  # goes before a file's name, so that one name in two folders is two memories


@lru_cache(maxsize=2048)
def folder_pattern(project_path: str) -> str:
    """The name of a project's folder. A long one is cut and ends in a hash of Claude Code's own, hence a pattern."""
    return _encoded(unicodedata.normalize("NFC", project_path))


def folder_patterns(path: Path | str) -> list[str]:
    """Claude Code has been seen both to compose an accented name first and to leave it as it is."""
    return list(dict.fromkeys((folder_pattern(str(path)), _encoded(str(path)))))


def _encoded(path: str) -> str:
    # One dash for each UTF-16 code unit.
    name = re.sub(r"[^A-Za-z0-9]", lambda letter: "--" if letter[0] > "\uffff" else "-", path)
    return name if len(name) <= _LONGEST_NAME else f"{name[:_LONGEST_NAME]}-*"


def projects_folder(home: Home) -> Path:
    return home.claude_dir / "projects"


def _named_after(home: Home, path: Path) -> list[Path]:
    root, found = projects_folder(home), []
    for name in folder_patterns(path):
        found += sorted(root.glob(f"{name}/memory")) if "*" in name else [root / name / "memory"]
    return found


def memory_folders(home: Home, project: Project) -> list[Path]:
    """The folder that is named after the project, if there is one."""
    return [folder for folder in _named_after(home, project.path) if folder.is_dir()]


def is_memory_of(home: Home, project: Project, file: Path) -> bool:
    """Whether a file is in the folder that is named after the project."""
    root = projects_folder(home)
    return file.is_relative_to(root) and fnmatchcase(file.relative_to(root).parts[0], folder_pattern(str(project.path)))


def namesakes(ctx: Context, project: Project) -> list[Project]:
    """The other projects that Claude Code gives the same folder. One that has been moved away does not count."""
    name = folder_pattern(str(project.path))
    with ctx.store.read() as db:
        paths = sql.project_paths(db, like="*" + name.replace("-", "*"))
        same = [projects.by_id(db, pk) for pk, path in paths if pk != project.id and folder_pattern(path) == name]
    return [other for other in same if other and is_available(other)]


def roots(ctx: Context, project: Project | None) -> list[Root]:
    """A project's memory folders, or (None) those that serve all projects. Links to one folder count once."""
    found: dict[str, Root] = {}
    for root in _project_roots(ctx, project) if project else _user_roots(ctx.home):
        real = os.path.realpath(root.folder) if os.path.exists(root.folder) else str(root.folder)
        if not any(f"{real}/".startswith(f"{other}/") for other in found):
            found[real] = root
    return list(found.values())


def _user_roots(home: Home) -> Iterator[Root]:
    yield Root(home.claude_dir / "agent-memory", home.claude_dir / "agent-memory", "agent-memory/")
    if folder := configured.of_user(home):
        yield Root(folder, folder)


def _project_roots(ctx: Context, project: Project) -> Iterator[Root]:
    # Nothing tells whose a memory is in a folder that two projects share, so neither gets it.
    if not (memory_folders(ctx.home, project) and namesakes(ctx, project)):
        yield from (Root(folder, folder) for folder in _named_after(ctx.home, project.path))
    if project.path / ".claude" != ctx.home.claude_dir:
        yield from (Root(project.path / name, project.path, f"{name}/") for name in IN_PROJECT)
    if elsewhere := _elsewhere(ctx.home, project.path):
        with ctx.store.read() as db:
            earlier = [Path(path) for pk, path in sql.project_paths(db) if pk < project.id]
        # A file has one project: of those that share a folder on purpose, the first.
        taken = {folder for path in earlier for folder in _elsewhere(ctx.home, path)}
        yield from (Root(folder, folder, "memory/") for folder in elsewhere if folder not in taken)
    if is_without_git(project):
        yield from _of_subfolders(ctx, project)


def _elsewhere(home: Home, root: Path) -> list[Path]:
    """The configured folder, and the one named after the bare repository that this is a worktree of."""
    found = [folder] if (folder := configured.of_project(home, root)) else []
    if own := pointer_line(f"{root}/.git").removeprefix("gitdir: "):
        shared = pointer_line(f"{root / own}/commondir")
        repository = Path(os.path.realpath(root / own / shared))
        if shared and repository.name != ".git":
            found += _named_after(home, repository)
    return found


def is_without_git(project: Project) -> bool:
    """Claude Code then names a memory folder after whichever subfolder it was started in."""
    return project.path != Path.home().resolve() and not os.path.lexists(f"{project.path}/.git")


def _of_subfolders(ctx: Context, project: Project) -> Iterator[Root]:
    top, prefixes = projects_folder(ctx.home), tuple(f"{name}-" for name in folder_patterns(project.path))
    with suppress(OSError):
        if not (names := {name for name in os.listdir(top) if name.startswith(prefixes)}):
            return
        with ctx.store.read() as db:
            others = {path for pk, path in sql.project_paths(db) if pk != project.id}
        # `app-old` beside the project `app` has the name of `app/old`.
        others |= set(map(str, project.path.parent.iterdir()))
        theirs = tuple(f"{name}-" for name in map(folder_pattern, others) if name.startswith(prefixes))
        for subfolder in listing(ctx, project).folders[1:]:
            for name in folder_patterns(f"{project.path}/{subfolder}"):
                if name in names and not f"{name}-".startswith(theirs):
                    yield Root(top / name / "memory", top / name / "memory", f"{subfolder}/")
