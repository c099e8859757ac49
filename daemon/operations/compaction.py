"""Compacting role files."""

from dataclasses import dataclass
from pathlib import Path

from daemon.app import App
from daemon.dispatch import operation
from echokeep.memory import projects
from echokeep.sources.echoes import compaction
from echokeep.sources.echoes.compaction import Compacted


@dataclass
class Compaction:
    files: list[Compacted]
    moved: int
    dry_run: bool


@operation("compact", catch_up=False)
def compact(app: App, *, project: str, dry_run: bool = False) -> Compaction:
    """Compact the role files of the checkout around `project`."""
    found = projects.require(app, project)
    with app.runner.locks["compact"]:
        app.catch_up([found.id])
        paths, results = compaction.role_files(app, found, found.checkout_of(Path(project).resolve())), []
        for done, path in enumerate(paths):
            app.progress("Compacting", done, len(paths))
            results.append(compaction.compact(app, found, path, dry_run=dry_run))
        app.catch_up([found.id])
    return Compaction(results, sum(len(result.moved) for result in results), dry_run)
