"""Replacing the store, which no operation can do: `restore`, and the repair behind `doctor --fix`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import structlog

from daemon.app import open_app
from daemon.protocol import connect
from echokeep.api.backups import Restored
from echokeep.base.errors import EchokeepError
from echokeep.base.home import Home
from echokeep.base.locks import FileLock
from echokeep.features.backup import restoring
from echokeep.memory.context import system_clock
from echokeep.services.extensions import installed
from echokeep.services.settings import load_settings
from echokeep.store import projects, views

log = structlog.get_logger()

_PATIENCE_SECONDS = 300


@contextmanager
def _without_daemon(home: Home, refusal: str) -> Iterator[None]:
    """Hold the write lock. A command that has it is waited for, and a daemon is not."""
    home.create()
    lock = FileLock(home.write_lock)
    for _ in range(_PATIENCE_SECONDS * 10):
        if lock.acquire(timeout=0.1):
            try:
                yield
            finally:
                lock.release()
            return
        if connection := connect(home.socket):
            connection.close()
            raise EchokeepError("DAEMON_RUNNING", refusal, fix="Stop the daemon, then run this again.", path=home.store)
    raise EchokeepError(
        "STORE_LOCKED", "another echokeep process has the store open", fix="Wait for it, or stop it.", path=home.store
    )


def _replace(home: Home, backup: Path | None) -> Restored:
    done = restoring.restore(home, backup, load_settings(home.config), installed(), now=system_clock())
    paths = {"backup": done.backup and str(done.backup), "replaced": done.replaced and str(done.replaced)}
    with open_app(home, to_stderr=False) as app:
        log.warning("store.restored", **paths)
        app.catch_up()
        with app.store.read() as db:
            return Restored(done.backup, done.replaced, projects.count(db), sum(views.active_counts(db).values()))


def restore(home: Home, backup: Path | None) -> Restored:
    """Restore a backup, by default the newest that is sound, and read every file again."""
    with _without_daemon(home, "the store cannot be replaced while the daemon runs"):
        backup = backup or restoring.newest_usable(home)
        if not backup:
            raise EchokeepError(
                "BACKUP_UNUSABLE",
                "there is no backup that this release can restore",
                fix="Name a file. For a damaged store, `echokeep doctor --fix` starts again from your files.",
                path=home.data_dir / "backups",
            )
        return _replace(home, backup)


def repair(home: Home) -> list[str]:
    """Replace a damaged store, and say what was done. Does nothing if the store is sound."""
    if not restoring.damage(home.store):
        return []
    with _without_daemon(home, "the store is damaged, and cannot be replaced while the daemon runs"):
        # Another command may have repaired it while this one waited.
        if not restoring.damage(home.store):
            return []
        done = _replace(home, restoring.newest_usable(home))
    said = [f"Set the damaged store aside as {done.replaced}."]
    if done.backup:
        said.append(f"Restored {done.backup}; verdicts, links and counters are as they were then.")
    else:
        said.append("Started a new store, since no backup is usable; verdicts, links and counters are lost.")
    said.append(f"Rescanned {done.projects} project(s), which hold {done.entries} entries.")
    if not done.projects:
        said.append("Register your projects again with `echokeep project add`.")
    return said
