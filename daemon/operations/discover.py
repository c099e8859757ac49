"""Finding projects on disk."""

from daemon.app import App
from daemon.dispatch import operation
from daemon.operations import projects as registering
from echokeep.api.projects import AddProjects, Candidate, Discover, Discovered, Skipped
from echokeep.services.project_discovery import find_projects
from echokeep.store import projects as project_store


@operation(catch_up=False)
def discover(app: App, request: Discover) -> Discovered:
    found = find_projects(app, request.folders)
    if request.add:
        registering.add(app, AddProjects(paths=[str(path) for path in found.projects]))
    with app.store.read() as db:
        registered = {project.path for project in project_store.registered(db)}
    return Discovered(
        [Candidate(path, sorted(holds), path in registered) for path, holds in sorted(found.projects.items())],
        [Skipped(*skipped) for skipped in sorted(found.skipped.items())],
    )
