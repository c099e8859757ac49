"""Opening the store and bringing it up to date. Alembic is loaded only when there is a migration to run."""

import sqlite3
from pathlib import Path

from echokeep.errors import EchokeepError, explain
from echokeep.store.db import Db, Store

MIGRATIONS = Path(__file__).with_name("migrations")


def revisions() -> list[str]:
    """Every revision of this release, oldest first. A migration's file name starts with its own."""
    return sorted(file.name.partition("_")[0] for file in (MIGRATIONS / "versions").glob("[0-9]*.py"))


def revision(db: Db) -> str | None:
    if not db.value("SELECT 1 FROM sqlite_master WHERE name = 'alembic_version'"):
        return None
    current: str | None = db.value("SELECT version_num FROM alembic_version")
    return current


def open_store(path: Path) -> Store:
    try:
        store = Store(path)
        try:
            with store.read() as db:
                current = revision(db)
            if current != revisions()[-1]:
                upgrade(store)
        except BaseException:
            store.close()
            raise
    except sqlite3.Error as error:
        problem = explain(error)
        raise EchokeepError(problem.code, problem.message, fix=problem.fix, path=path) from error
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
