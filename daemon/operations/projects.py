"""Registering projects."""

from dataclasses import dataclass
from pathlib import Path

from daemon.app import App
from daemon.dispatch import operation
from echokeep.memory import projects
from echokeep.store import projects as project_store
from echokeep.store import views


@dataclass
class ProjectInfo:
    path: Path
    entries: int
    worktrees: tuple[Path, ...]
    available: bool
    hooks: bool


@dataclass
class Projects:
    projects: list[ProjectInfo]


@operation("project.list")
def list_projects(app: App) -> Projects:
    with app.store.read() as db:
        registered, counts = project_store.registered(db), views.active_counts(db)
    return Projects(
        [ProjectInfo(p.path, counts.get(p.id, 0), p.worktrees, projects.is_available(p), p.hooks) for p in registered]
    )


def _only(app: App, paths: set[Path]) -> Projects:
    return Projects([project for project in list_projects(app).projects if project.path in paths])


@operation("project.add", catch_up=False)
def add(app: App, *, paths: list[str]) -> Projects:
    with app.store.write():
        added = [projects.add(app, path) for path in paths]
    app.catch_up(project.id for project in added)
    return _only(app, {project.path for project in added})


@operation("project.remove", catch_up=False)
def remove(app: App, *, project: str) -> Projects:
    found = projects.require(app, project)
    removed = _only(app, {found.path})
    projects.remove(app, found)
    return removed


@operation("project.hooks", catch_up=False)
def set_hooks(app: App, *, project: str, enabled: bool) -> Projects:
    found = projects.require(app, project)
    with app.store.write() as db:
        project_store.set_hooks(db, found.id, enabled=enabled)
    return _only(app, {found.path})
