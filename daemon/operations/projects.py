"""Registering projects."""

from pathlib import Path

from daemon.app import App
from daemon.dispatch import operation
from echokeep.api.projects import AddProjects, ListProjects, ProjectInfo, Projects, RemoveProject, SetHooks
from echokeep.memory import projects
from echokeep.store import projects as project_store
from echokeep.store import views


@operation()
def list_projects(app: App, request: ListProjects) -> Projects:
    with app.store.read() as db:
        registered, counts = project_store.registered(db), views.active_counts(db)
    return Projects(
        [ProjectInfo(p.path, counts.get(p.id, 0), p.worktrees, projects.is_available(p), p.hooks) for p in registered]
    )


def _only(app: App, paths: set[Path]) -> Projects:
    return Projects([project for project in list_projects(app, ListProjects()).projects if project.path in paths])


@operation(catch_up=False)
def add(app: App, request: AddProjects) -> Projects:
    with app.store.write():
        added = [projects.add(app, path) for path in request.paths]
    app.catch_up(project.id for project in added)
    reply, ids = _only(app, {project.path for project in added}), {project.path: project.id for project in added}
    with app.store.read() as db:
        for info in reply.projects:
            info.sources = views.count_by(db, views.Filter([ids[info.path]]), "kind")
    return reply


@operation(catch_up=False)
def remove(app: App, request: RemoveProject) -> Projects:
    found = projects.require(app, request.project)
    removed = _only(app, {found.path})
    projects.remove(app, found)
    return removed


@operation(catch_up=False)
def set_hooks(app: App, request: SetHooks) -> Projects:
    found = projects.require(app, request.project)
    with app.store.write() as db:
        project_store.set_hooks(db, found.id, enabled=request.enabled)
    return _only(app, {found.path})
