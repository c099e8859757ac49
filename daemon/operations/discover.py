"""Finding projects on disk."""

from dataclasses import dataclass
from pathlib import Path

from daemon.app import App
from daemon.dispatch import operation
from daemon.operations import projects as registering
from echokeep.services.project_discovery import find_projects
from echokeep.store import projects as project_store


@dataclass
class Candidate:
    path: Path
    holds: list[str]
    registered: bool


@dataclass
class Skipped:
    path: str
    reason: str


@dataclass
class Discovered:
    projects: list[Candidate]
    skipped: list[Skipped]


@operation("project.discover", catch_up=False)
def discover(app: App, *, folders: list[str], add: bool = False) -> Discovered:
    found = find_projects(app, folders)
    if add:
        registering.add(app, paths=[str(path) for path in found.projects])
    with app.store.read() as db:
        registered = {project.path for project in project_store.registered(db)}
    return Discovered(
        [Candidate(path, sorted(holds), path in registered) for path, holds in sorted(found.projects.items())],
        [Skipped(*skipped) for skipped in sorted(found.skipped.items())],
    )
