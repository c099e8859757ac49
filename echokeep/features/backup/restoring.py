"""Putting a backup in the store's place. The caller holds the write lock, and has the store closed."""

import os
import tempfile
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from echokeep.base.errors import EchokeepError
from echokeep.base.files import sync_folder
from echokeep.base.home import Home
from echokeep.features.backup.sql import salvage
from echokeep.memory.context import Context
from echokeep.memory.extensions import Extension
from echokeep.memory.states import recompute_state
from echokeep.model.settings import Settings
from echokeep.store import backups, health, texts
from echokeep.store.migrate import open_store, revision_of

_UNUSABLE = ("STORE_CORRUPT", "STORE_TOO_NEW")


@dataclass(frozen=True)
class Restored:
    backup: Path | None  # None for a new, empty store
    replaced: Path | None  # where the store that was there is kept


def damage(store: Path) -> EchokeepError | None:
    """What is wrong with the file, if it is damaged. Any other failure to read it is raised."""
    try:
        if revision_of(store):
            health.check(store)
    except EchokeepError as error:
        if error.code != "STORE_CORRUPT":
            raise
        return error
    return None


def newest_usable(home: Home) -> Path | None:
    for backup in backups.listed(home.store):
        # A store that a person chose to replace comes back only by name.
        if backup.reason != "replaced" and not _objection(backup.path):
            return backup.path
    return None


def _objection(backup: Path) -> str | None:
    if not backup.is_file():
        return "there is no such file"
    try:
        if not revision_of(backup):
            return "it is empty"
        health.check(backup)
    except EchokeepError as error:
        if error.code not in _UNUSABLE:
            raise
        return error.message.replace("the store is damaged", "it is damaged, or no backup")
    return None


def restore(home: Home, backup: Path | None, settings: Settings, extensions: Extension, *, now: datetime) -> Restored:
    """Replace the store with a backup, or (None) with an empty one. It changes in one rename, or not at all."""

    def put_in_place(scratch: Path) -> Path | None:
        with closing(open_store(scratch, back_up=False)) as store:
            _bring_forward(Context(home, settings, store, extensions, lambda: now))
        return _swap(home, scratch, now)

    if backup is None:
        scratch = home.store.with_name(f".{home.store.name}.tmp")
        backups.remove(scratch)
        return Restored(None, put_in_place(scratch))
    if objection := _objection(backup):
        raise EchokeepError(
            "BACKUP_UNUSABLE",
            f"cannot be restored: {objection}",
            fix="Choose another; `echokeep backup --list` shows them.",
            path=backup,
        )
    with backups.scratch_copy(backup, home.store) as scratch:
        return Restored(backup, put_in_place(scratch))


def _swap(home: Home, scratch: Path, now: datetime) -> Path | None:
    kept = _keep(home.store, now) if home.store.exists() else None
    # A WAL that stayed would be played into the new file.
    for suffix in backups.SIDE_FILES:
        Path(f"{home.store}{suffix}").unlink(missing_ok=True)
    scratch.replace(home.store)
    sync_folder(home.data_dir)
    return kept


def _bring_forward(copy: Context) -> None:
    """Keep the copy from undoing an erasure or dropping a project."""
    replaced = copy.home.store
    witnesses = [replaced, *(backup.path for backup in backups.listed(replaced))]
    forgotten = {value for path in witnesses for value in salvage.forgotten_in(path)}
    with suppress(EchokeepError), health.untouched(replaced) as live, copy.store.write() as db:
        health.check(replaced, quick=True)
        salvage.follow_texts(live, db)
    with copy.store.write() as db:
        salvage.erase_forgotten(db, forgotten, copy.extensions.tables)
        # What superseded these may have been erased, now or while this was a backup.
        recompute_state(copy, db, salvage.superseded_keys(db))
        texts.optimize(db)
        salvage.carry_projects(replaced, db)
        salvage.read_everything_again(db)


def _keep(store: Path, now: datetime) -> Path:
    """As a backup if the store is sound, and otherwise exactly as found."""
    try:
        return backups.take(store, "replaced", now=now, keep=backups.SAFETY_COPIES)
    except EchokeepError as error:
        if error.code != "STORE_CORRUPT":
            raise
    folder = Path(tempfile.mkdtemp(prefix=f"damaged-{now:%Y%m%dT%H%M%SZ}-", dir=store.parent))
    for suffix in ("", "-wal"):
        with suppress(FileNotFoundError):
            os.link(f"{store}{suffix}", folder / f"{store.name}{suffix}")
    sync_folder(folder)
    return folder / store.name
