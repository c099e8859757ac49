"""Merging projects."""

from dataclasses import dataclass
from pathlib import Path

from daemon.app import App
from daemon.dispatch import operation
from echokeep.base.errors import EchokeepError, usage_error
from echokeep.memory import projects
from echokeep.services import merging


@dataclass
class Merged:
    source: Path
    target: Path
    moved: int  # entries that only the source has
    merged: int  # entries that both have, and that become one
    applied: bool


@operation("project.merge", catch_up=False)
def merge(app: App, *, project: str, source: str, apply: bool = False) -> Merged:
    """Even a preview registers the target, since the figures need its entries."""
    old = merging.find_source(app, source)
    if not Path(project).is_dir():
        raise EchokeepError(
            "PROJECT_MISSING", "no such folder", fix="Merge the old path into the new one.", path=project
        )
    new = projects.ensure(app, project)
    if new.id == old.id:
        raise usage_error(f"{new.path} is both the source and the target", fix="Name two projects.")
    app.catch_up((old.id, new.id))
    return Merged(old.path, new.path, *merging.merge(app, old, new, apply=apply), applied=apply)
