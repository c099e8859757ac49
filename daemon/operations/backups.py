"""Backing up, exporting and importing the store."""

import os
from dataclasses import asdict, dataclass
from pathlib import Path

from daemon.app import App
from daemon.dispatch import operation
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


@dataclass
class Written:
    path: Path
    bytes: int


@operation("backup")
def back_up(app: App, *, file: str | None = None) -> Written:
    if file:
        backups.copy(app.store.path, path := _new_file(file))
    else:
        path = backups.take(app.store.path, "manual", now=app.clock())
    return Written(path, path.stat().st_size)


@operation("export")
def export(app: App, *, file: str, only: str | None = None) -> dict[str, object]:
    """Everything, or the project around `only`."""
    # Loaded on demand, since building the models of its lines would slow every start.
    from echokeep.features.backup import exporting

    lines = exporting.export(app, _new_file(file), only=projects.require(app, only).id if only else None)
    return {"path": file, "lines": lines}


@operation("import", catch_up=False)
def import_file(app: App, *, file: str, into: str | None = None, dry_run: bool = False) -> dict[str, object]:
    from echokeep.features.backup import importing

    done = importing.import_file(app, Path(file), into=into, dry_run=dry_run, progress=app.progress)
    if not dry_run:
        app.catch_up()
    return asdict(done)
