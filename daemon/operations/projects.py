"""Registering projects."""

from daemon.app import App
from daemon.dispatch import operation
from echokeep.api.projects import AddProjects, ListProjects, ProjectInfo, Projects, RemoveProject, SetHooks
from echokeep.memory import projects
from echokeep.store import projects as project_store
from echokeep.store import views
from echokeep.store.projects import Project


@operation()
def list_projects(app: App, request: ListProjects) -> Projects:
    with app.store.read() as db:
        registered, counts = project_store.registered(db), views.active_counts(db)
    return Projects([_info(project, counts.get(project.id, 0)) for project in registered])


def _info(project: Project, entries: int) -> ProjectInfo:
    return ProjectInfo(project.path, entries, project.worktrees, projects.is_available(project), project.hooks)


def _only(app: App, chosen: list[Project], *, with_sources: bool = False) -> Projects:
    """As they are now."""
    infos = []
    with app.store.read() as db:
        for project in filter(None, (project_store.by_id(db, pk) for pk in {each.id for each in chosen})):
            sources = views.count_by(db, views.Filter([project.id]), "kind")
            infos.append(_info(project, sum(sources.values())))
            if with_sources:
                infos[-1].sources = sources
    return Projects(sorted(infos, key=lambda info: str(info.path)))


@operation(catch_up=False)
def add(app: App, request: AddProjects) -> Projects:
    with app.store.write():
        added = [projects.add(app, path) for path in request.paths]
    app.catch_up(project.id for project in added)
    return _only(app, added, with_sources=True)


@operation(catch_up=False)
def remove(app: App, request: RemoveProject) -> Projects:
    found = projects.require(app, request.project)
    removed = _only(app, [found])
    projects.remove(app, found)
    return removed


@operation(catch_up=False)
def set_hooks(app: App, request: SetHooks) -> Projects:
    found = projects.require(app, request.project)
    with app.store.write() as db:
        project_store.set_hooks(db, found.id, enabled=request.enabled)
    return _only(app, [found])
