"""Backing up the store."""

import os
from dataclasses import dataclass
from pathlib import Path

from daemon.app import App
from daemon.dispatch import operation
from echokeep.errors import EchokeepError
from echokeep.store import backups


def new_file(file: str) -> Path:
    path = Path(file)
    if os.path.lexists(path):
        raise EchokeepError("FILE_EXISTS", "exists already; nothing was written", fix="Name a new file.", path=path)
    return path


@dataclass
class Written:
    path: Path
    bytes: int


@operation("backup")
def back_up(app: App, *, file: str | None = None) -> Written:
    if file:
        backups.copy(app.store.path, path := new_file(file))
    else:
        path = backups.take(app.store.path, "manual", now=app.clock())
    return Written(path, path.stat().st_size)
