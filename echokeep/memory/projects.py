"""Registering projects, and finding the one around a folder. A project is its real path."""

import os
from functools import partial
from pathlib import Path

import structlog

from echokeep.base.checkouts import enclosing_root, linked_worktrees, main_checkout
from echokeep.base.errors import EchokeepError
from echokeep.memory.context import Context
from echokeep.memory.moves import moved_to
from echokeep.store import files, findings, meta, projects, queue
from echokeep.store.projects import Project

log = structlog.get_logger()

_REGISTER = "Run `echokeep setup` in the project (`echokeep project add` only registers it), or pass --project PATH."


def find(ctx: Context, start: Path | str) -> Project | None:
    """The registered project around a folder."""
    with ctx.store.read() as db:
        root = enclosing_root(Path(start).resolve(), lambda folder: bool(projects.by_checkout(db, folder)))
        return projects.by_checkout(db, root) or projects.by_checkout(db, main_checkout(root)) if root else None


def require(ctx: Context, start: Path | str) -> Project:
    if project := find(ctx, start):
        return project
    moved = moved_to(ctx, start)
    raise EchokeepError(
        "PROJECT_UNKNOWN",
        "not in a registered project",
        fix=moved.advice if moved else _REGISTER,
        path=start,
    )


def ensure(ctx: Context, start: Path | str) -> Project:
    """The project around a folder, registered if need be. For commands whose purpose is to use it."""
    folder = Path(start).resolve()
    return find(ctx, folder) or add(ctx, enclosing_root(folder) or folder, chosen=False)


def add(ctx: Context, path: Path | str, *, chosen: bool = True) -> Project:
    """Register a folder. A linked worktree registers its main checkout. Harmless twice.

    A project that is only registered in passing is not `chosen`: a flag in its files cannot opt it in to anything.
    """
    root = Path(path).resolve()
    if not root.is_dir():
        raise EchokeepError("PROJECT_MISSING", "no such folder", fix="Check the path.", path=root)
    root = main_checkout(root)
    with ctx.store.write() as db:
        if project := projects.by_checkout(db, root):
            if chosen and meta.get(db, f"unchosen:{project.id}"):
                meta.put(db, f"unchosen:{project.id}", None)
                files.invalidate(db, project.id)
                db.after_commit(partial(ctx.replan_watches, project.id))
            return project
        if projects.count(db) >= ctx.settings.limits.projects:
            raise EchokeepError(
                "TOO_MANY_PROJECTS",
                f"the limit of {ctx.settings.limits.projects} projects is reached",
                fix="Remove one, or raise `limits.projects` in config.toml.",
                path=root,
            )
        project_id = projects.add(db, root, root.stat().st_dev)
        meta.put(db, f"unchosen:{project_id}", None if chosen else "1")
        projects.set_worktrees(db, project_id, linked_worktrees(root))
        # Another may hold this folder, or share a memory folder with it.
        db.after_commit(partial(ctx.replan_watches, project_id, then_all=True))
        db.after_commit(lambda: log.info("project.added", project=str(root)))
        project = projects.by_id(db, project_id)
    assert project is not None
    return project


def remove(ctx: Context, project: Project) -> None:
    """Stop tending a project. Its files are untouched, and adding it again brings back ids and counters."""
    with ctx.store.write() as db:
        projects.remove(db, project.id)
        queue.drop_project(db, project.id)
        findings.drop_project(db, project.id)
        files.invalidate(db, project.id)
        db.after_commit(ctx.replan_watches)
    log.info("project.removed", project=str(project.path))


def is_available(project: Project) -> bool:
    """False while the folder is moved, deleted or unmounted; what is stored about it is then left alone."""
    try:
        # An unmounted volume leaves an empty folder on another device.
        return project.path.stat().st_dev == project.device or bool(os.listdir(project.path))
    except OSError:
        return False
