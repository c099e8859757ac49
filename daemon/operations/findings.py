"""Telling one project's findings from the others'."""

from functools import cache
from pathlib import Path

from daemon.app import App
from daemon.dispatch import operation
from echokeep.api.findings import ListOthersFindings
from echokeep.api.status import Findings
from echokeep.base.findings import Finding
from echokeep.memory import projects
from echokeep.store import findings
from echokeep.store import projects as project_store


@operation(catch_up=False)
def others_findings(app: App, request: ListOthersFindings) -> Findings:
    if not (here := projects.find(app, request.project)):
        return Findings([])
    with app.store.read() as db:
        stored, registered = findings.with_projects(db), project_store.registered(db)
    owners = {Path(folder): project.id for project in registered for folder in (project.path, *project.worktrees)}

    @cache
    def owner_of(path: Path) -> int | None:
        if path == app.home.data_dir or path == app.home.config_dir or path == path.parent:
            return None
        return owners.get(path) or owner_of(path.parent)

    def is_others(finding: Finding, project_id: int | None) -> bool:
        # A check that looks at all projects stores its findings under none.
        return (project_id or (finding.path and owner_of(Path(finding.path))) or here.id) != here.id

    return Findings([finding for finding, project_id in stored if is_others(finding, project_id)])
