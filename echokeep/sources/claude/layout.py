"""Where Claude Code keeps a project's memory. The folder's name is lossy, so we only go from a project to it."""

import re
import unicodedata
from fnmatch import fnmatchcase
from functools import lru_cache
from pathlib import Path

from echokeep.base.home import Home
from echokeep.memory.context import Context
from echokeep.memory.projects import is_available
from echokeep.sources.claude import sql
from echokeep.store import projects
from echokeep.store.projects import Project

KIND = "claude"
INDEX = "MEMORY.md"
_LONGEST_NAME = 200


@lru_cache(maxsize=2048)
def folder_pattern(project_path: str) -> str:
    """The name of a project's folder. A long one is cut and ends in a hash of Claude Code's own, hence a pattern."""
    composed = unicodedata.normalize("NFC", project_path)
    # One dash for each UTF-16 code unit.
    name = re.sub(r"[^A-Za-z0-9]", lambda letter: "--" if letter[0] > "\uffff" else "-", composed)
    return name if len(name) <= _LONGEST_NAME else f"{name[:_LONGEST_NAME]}-*"


def projects_folder(home: Home) -> Path:
    return home.claude_dir / "projects"


def memory_folders(home: Home, project: Project) -> list[Path]:
    """The project's memory folder, if it has one."""
    root, name = projects_folder(home), folder_pattern(str(project.path))
    found = root.glob(f"{name}/memory") if "*" in name else [root / name / "memory"]
    return [folder for folder in found if folder.is_dir()]


def is_memory_of(home: Home, project: Project, file: Path) -> bool:
    in_place = file.parents[2] == projects_folder(home)
    return in_place and fnmatchcase(file.parents[1].name, folder_pattern(str(project.path)))


def namesakes(ctx: Context, project: Project) -> list[Project]:
    """The other projects that Claude Code gives the same folder. One that has been moved away does not count."""
    name = folder_pattern(str(project.path))
    with ctx.store.read() as db:
        paths = sql.project_paths(db)
        same = [projects.by_id(db, pk) for pk, path in paths if pk != project.id and folder_pattern(path) == name]
    return [other for other in same if other and is_available(other)]
