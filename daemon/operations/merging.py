"""Merging projects."""

from pathlib import Path

from daemon.app import App
from daemon.dispatch import operation
from echokeep.api.projects import Merged, MergeProjects
from echokeep.base.errors import EchokeepError, usage_error
from echokeep.memory import projects
from echokeep.services import merging


@operation(catch_up=False)
def merge(app: App, request: MergeProjects) -> Merged:
    """Even a preview registers the target, since the figures need its entries."""
    old = merging.find_source(app, request.source)
    if not Path(request.project).is_dir():
        raise EchokeepError(
            "PROJECT_MISSING", "no such folder", fix="Merge the old path into the new one.", path=request.project
        )
    new = projects.ensure(app, request.project)
    if new.id == old.id:
        raise usage_error(f"{new.path} is both the source and the target", fix="Name two projects.")
    app.catch_up((old.id, new.id))
    return Merged(old.path, new.path, *merging.merge(app, old, new, apply=request.apply), applied=request.apply)
