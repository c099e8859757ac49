"""Compacting role files."""

from pathlib import Path

from daemon.app import App
from daemon.dispatch import operation
from echokeep.api.compaction import Compact, Compaction
from echokeep.memory import projects
from echokeep.sources.echoes import compaction


@operation(catch_up=False)
def compact(app: App, request: Compact) -> Compaction:
    """Compact the role files of the checkout around `project`."""
    found = projects.require(app, request.project)
    with app.runner.locks["compact"]:
        app.catch_up([found.id])
        checkout = found.checkout_of(Path(request.project).resolve())
        paths, results = compaction.role_files(app, found, checkout, retired=request.retired), []
        for done, path in enumerate(paths):
            app.progress("Compacting", done, len(paths))
            results.append(compaction.compact(app, found, path, dry_run=request.dry_run, retired=request.retired))
        app.catch_up([found.id])
    return Compaction(results, sum(len(result.moved) for result in results), request.dry_run)
