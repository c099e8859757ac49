"""Erasing from the backups what was erased from the store."""

import sqlite3
from contextlib import closing
from pathlib import Path

import structlog

from echokeep.base.errors import explain
from echokeep.features.backup.sql import salvage
from echokeep.memory.context import Context
from echokeep.store import backups, meta, reasons, redacting, texts, verdicts
from echokeep.store.db import Db

log = structlog.get_logger()


def purge_backups(ctx: Context) -> bool:
    """False if a backup could not be changed for now, so that the erasure stays pending."""
    done = True
    with backups.changing:
        for backup in backups.listed(ctx.store.path):
            try:
                _purge(ctx, backup.path)
            except sqlite3.Error as error:
                problem = explain(error)
                log.warning("backup.not_purged", path=str(backup.path), code=problem.code, error=problem.message)
                # Waiting does not mend a damaged backup.
                done &= problem.code in ("STORE_CORRUPT", "INTERNAL_ERROR")
    return done


def _purge(ctx: Context, path: Path) -> None:
    with ctx.store.read() as live, closing(Db(path, writable=True)) as db:
        db.execute("BEGIN IMMEDIATE")
        # Words can only be taken out of an index in the form in which they went in.
        texts.reindex(db)
        erased = salvage.erase_forgotten(db, verdicts.forgotten_hashes(live), ctx.extensions.tables)
        erased += salvage.follow_texts(live, db)
        reasons.erase_of_forgotten(db, live=live)
        if redacting.is_due(db):
            redacting.redact_rows(db, ctx.extensions.tables)
        # A backup taken between a deletion and its scrub has the words in its index still.
        if erased or meta.get(db, "scrub_pending"):
            texts.optimize(db)
        db.execute("COMMIT")
        db.value("PRAGMA journal_mode = DELETE")
