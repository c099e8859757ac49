"""Backing up, exporting and importing the store."""

import os
from pathlib import Path

from daemon.app import App
from daemon.dispatch import operation
from echokeep.api.backups import BackUp, Export, Exported, Import, Imported, Written
from echokeep.base.errors import EchokeepError
from echokeep.memory import projects
from echokeep.store import backups


def _new_file(file: str) -> Path:
    path = Path(file)
    if os.path.lexists(path):
        raise EchokeepError("FILE_EXISTS", "exists already; nothing was written", fix="Name a new file.", path=path)
    if not path.parent.is_dir():
        raise EchokeepError("IO_FAILED", "no such folder", fix="Make it, or name another.", path=path.parent)
    return path


@operation()
def back_up(app: App, request: BackUp) -> Written:
    if request.file:
        backups.copy(app.store.path, path := _new_file(request.file))
    else:
        path = backups.take(app.store.path, "manual", now=app.clock())
    return Written(path, path.stat().st_size)


@operation()
def export(app: App, request: Export) -> Exported:
    """Everything, or the project around `only`."""
    # Loaded on demand, since building the models of its lines would slow every start.
    from echokeep.features.backup import exporting

    lines = exporting.export(
        app, _new_file(request.file), only=projects.require(app, request.only).id if request.only else None
    )
    return Exported(request.file, dict(lines))


@operation(catch_up=False)
def import_file(app: App, request: Import) -> Imported:
    from echokeep.features.backup import importing
    from echokeep.services import moving_in

    if kind := moving_in.format_of(Path(request.file)):
        return moving_in.import_notes(app, request, kind, app.progress)
    done = importing.import_file(
        app, Path(request.file), into=request.into, dry_run=request.dry_run, progress=app.progress
    )
    if not request.dry_run:
        app.catch_up()
    return done
