"""Recognising a registered project in the folder that it was moved to."""

import os
import shlex
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from echokeep.base.checkouts import enclosing_root
from echokeep.base.files import stamp
from echokeep.base.git_history import Position, Repository
from echokeep.memory.context import Context
from echokeep.store import files, projects
from echokeep.store.projects import Project


class Relocation(NamedTuple):
    old: Path
    new: Path

    @property
    def advice(self) -> str:
        command = shlex.join(["echokeep", "project", "merge", str(self.old), str(self.new)])
        return f"The project {self.old} seems to have moved to {self.new}. `{command}` brings its memory along."


def _size_and_time(file_stamp: str | None) -> list[str]:
    """The parts of a stamp that a move keeps, even to another volume."""
    return (file_stamp or "").split(":")[1:3]


def _is_now_at(ctx: Context, project: Project, root: Path) -> bool:
    """Whether one of its files stands there untouched, or its last commit does."""
    with ctx.store.read() as db:
        stamps = files.stamps(db, project.id)
        inside = {hint: seen for hint, seen in stamps.items() if Path(hint.path).is_relative_to(project.path)}
        heads = [Position(*memo) for hint in inside if hint.kind == "head" and (memo := files.memo(db, hint))]
    for hint, seen in inside.items():
        there = _size_and_time(stamp(root / Path(hint.path).relative_to(project.path)))
        if there and there == _size_and_time(seen):
            return True
    return os.path.lexists(root / ".git") and any(Repository(root).has_commit(head.commit) for head in heads)


def moved_to(ctx: Context, folder: Path | str) -> Relocation | None:
    """The project that used to be elsewhere and is now around this folder, if there is one."""
    with ctx.store.read() as db:
        gone = [project for project in projects.registered(db) if not os.path.isdir(project.path)]
    if not gone:
        return None
    start = Path(folder).resolve()
    root = enclosing_root(start) or start
    return next((Relocation(project.path, root) for project in gone if _is_now_at(ctx, project, root)), None)


def whereabouts(ctx: Context, project: Project) -> Relocation | None:
    """Where a project that is gone may be now: among the other projects, or beside its old place."""
    with ctx.store.read() as db:
        folders = [other.path for other in projects.registered(db)]
    with suppress(OSError):
        folders += sorted(project.path.parent.iterdir())
    found = (folder for folder in folders if os.path.isdir(folder) and _is_now_at(ctx, project, folder))
    return next((Relocation(project.path, folder) for folder in found), None)
