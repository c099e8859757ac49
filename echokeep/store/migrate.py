"""Opening the store and bringing it up to date. Alembic is loaded only when there is a migration to run."""

import sqlite3
from datetime import UTC, datetime
from functools import cache
from pathlib import Path

from echokeep.base.errors import EchokeepError
from echokeep.store import backups, health, texts
from echokeep.store.db import Db, Store

MIGRATIONS = Path(__file__).with_name("migrations")


@cache
def revisions() -> list[str]:
    """Every revision of this release, oldest first. A migration's file name starts with its own."""
    return sorted(file.name.partition("_")[0] for file in (MIGRATIONS / "versions").glob("[0-9]*.py"))


def revision(db: Db) -> str | None:
    if not db.value("SELECT 1 FROM sqlite_master WHERE name = 'alembic_version'"):
        return None
    current: str | None = db.value("SELECT version_num FROM alembic_version")
    return current


def revision_of(path: Path) -> str | None:
    """The file's revision; None if no store has been made there yet. Refuses a newer one, and leaves it as it is."""
    if not path.exists():
        return None
    with health.untouched(path) as db:
        current = revision(db)
        if current is None and (db.value("SELECT 1 FROM sqlite_master") or backups.listed(path)):
            raise health.corrupt(path, "it was emptied, or it is not an echokeep store")
    if current is not None and current not in revisions():
        raise EchokeepError(
            "STORE_TOO_NEW",
            f"a newer release of echokeep wrote this store (revision {current}; this one knows {revisions()[-1]})",
            fix="Upgrade echokeep, or go back to the backup from before the upgrade with `echokeep restore`.",
            path=path,
        )
    return current


def open_store(path: Path, *, back_up: bool = True) -> Store:
    """The caller holds the write lock."""
    current = revision_of(path)
    outdated = current != revisions()[-1]
    if outdated and current and back_up:
        backups.take(path, "migration", now=datetime.now(UTC), keep=backups.SAFETY_COPIES)
    try:
        store = Store(path)
        try:
            if outdated:
                upgrade(store)
        except BaseException:
            store.close()
            raise
    except sqlite3.Error as error:
        raise health.about(path, error) from error
    return store


def upgrade(store: Store, target: str = "head") -> None:
    """Run the migrations in one transaction, so that a crash leaves the old version whole."""
    from alembic import command
    from alembic.config import Config

    config = Config()
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    with store.write() as db:
        # Seeing a transaction already open, Alembic leaves the commit to us.
        if not db.alchemy.in_transaction():
            db.alchemy.begin()
        config.attributes["connection"] = db.alchemy
        command.upgrade(config, target)
        texts.reindex(db)
