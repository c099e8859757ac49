"""Checked copies of the store, and the folder that holds them."""

import errno
import os
import re
import shutil
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from echokeep.base.errors import EchokeepError
from echokeep.base.files import sync_folder
from echokeep.store import health

Reason = Literal["scheduled", "manual", "migration", "replaced"]
# How many of the backups that come before a migration, and before a restore, are kept.
SAFETY_COPIES = 3
SIDE_FILES = ("-wal", "-shm", "-journal")
_NAME = re.compile(r"(\d+)-(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)(\d\d)Z-(scheduled|manual|migration|replaced)\.db")
# Held while the folder changes. Other processes are kept out by the home's write lock.
changing = threading.RLock()


@dataclass(frozen=True)
class Backup:
    number: int  # gives the order, which a clock that jumps would not
    path: Path
    taken_at: str
    reason: str
    bytes: int


def folder_of(store: Path) -> Path:
    return store.with_name("backups")


def listed(store: Path) -> list[Backup]:
    """The store's backups, newest first."""
    with changing:
        names = ((file, _NAME.fullmatch(file.name)) for file in folder_of(store).glob("*.db"))
        found = [
            Backup(int(name[1]), file, name.expand(r"\2-\3-\4T\5:\6:\7+00:00"), name[8], file.stat().st_size)
            for file, name in names
            if name and file.is_file()
        ]
    return sorted(found, key=lambda backup: backup.number, reverse=True)


def remove(path: Path) -> None:
    for suffix in (*SIDE_FILES, ""):
        Path(f"{path}{suffix}").unlink(missing_ok=True)


@contextmanager
def scratch_copy(source: Path, beside: Path) -> Iterator[Path]:
    """One snapshot of `source`, checked, under a temporary name. Writers go on meanwhile."""
    if shutil.disk_usage(beside.parent).free < source.stat().st_size:
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    scratch = beside.with_name(f".{beside.name}.tmp")
    remove(scratch)
    try:
        scratch.touch(0o600, exist_ok=False)
        with health.untouched(source) as db, closing(sqlite3.connect(scratch)) as target:
            # Begun here, since `backup` would wait for a locked store without end.
            db.execute("BEGIN")
            db.value("SELECT count(*) FROM sqlite_master")
            db.raw.backup(target)
            target.execute("PRAGMA journal_mode = DELETE")
        try:
            health.check(scratch)
        except EchokeepError as error:
            raise EchokeepError(error.code, error.message, fix=error.fix, path=source) from error
        yield scratch
    finally:
        remove(scratch)


def copy(store: Path, target: Path) -> None:
    """The target appears whole and sound, or not at all."""
    with scratch_copy(store, target) as scratch:
        scratch.replace(target)
    sync_folder(target.parent)


def take(store: Path, reason: Reason, *, now: datetime, keep: int | None = None) -> Path:
    """Add a backup, and only then drop those for the same reason past the newest `keep`."""
    folder = folder_of(store)
    with changing:
        folder.mkdir(mode=0o700, exist_ok=True)
        for interrupted in folder.glob(".*.db.tmp*"):
            interrupted.unlink()
        number = max((backup.number for backup in listed(store)), default=0) + 1
        target = folder / f"{number:05}-{now.astimezone(UTC):%Y%m%dT%H%M%SZ}-{reason}.db"
        copy(store, target)
        if keep:
            for old in [backup for backup in listed(store) if backup.reason == reason][keep:]:
                remove(old.path)
    return target
