"""Taking history out of the store and its backups: a forgotten text, a whole project's, and what has grown old."""

import sqlite3
from contextlib import closing

import structlog

from echokeep.base.errors import explain
from echokeep.features.history import failures, keeping
from echokeep.features.history.events import oldest_kept
from echokeep.features.history.sql import events, switches
from echokeep.memory import erasure
from echokeep.memory.context import Context
from echokeep.store import backups, suggestions
from echokeep.store.db import Db
from echokeep.store.table_rules import present
from echokeep.store.texts import Text

log = structlog.get_logger()

_PAGE = 1000
_EVER = "9"  # sorts after every time


def forget(db: Db, texts: list[Text]) -> None:
    """Blank out wherever a session quotes one of these entries."""
    wording = keeping.wording_of({text.content or text.title for text in texts}, [text.title for text in texts])
    changed = False
    for session, event in events.every(db):
        if wording.search(events.words_of(event.text, event.error, event.cause)):
            event.text, event.error = (wording.sub(keeping.FORGOTTEN, text) for text in (event.text, event.error))
            event.cause, event.forgotten, changed = None, True, True
            events.put(db, session, [event])
    if changed:
        events.optimize(db)
    quoting = (
        each for each in suggestions.of_kind(db, failures.KIND) if any(map(wording.search, each.details.values()))
    )
    suggestions.blank(db, [each.pk for each in quoting])


def _erase_project(db: Db, project_id: int, *, at: str) -> None:
    switches.note_erasure(db, project_id, at=at)
    events.delete(db, events.until(db, _EVER, project_id))
    suggestions.blank(db, [each.pk for each in suggestions.of_kind(db, failures.KIND) if each.project_id == project_id])


def erase(ctx: Context, project_id: int) -> None:
    """Turn history off, and leave nothing of it in the store's bytes."""
    with ctx.store.write() as db:
        _erase_project(db, project_id, at=ctx.instant())
        events.drop_empty_sessions(db)
        events.optimize(db)
        erasure.scrub_after_commit(ctx, db)


def purge_backups(ctx: Context) -> bool:
    """Repeat in each backup what was erased or forgotten here. False if one cannot be changed for now."""
    with ctx.store.read() as db:
        erasures, forgotten = switches.erasures(db), events.forgotten_keys(db)
    done = True
    with backups.changing:
        for backup in backups.listed(ctx.store.path) if erasures or forgotten else ():
            try:
                with closing(Db(backup.path, writable=True)) as db:
                    if any(table.name == "history_events" for table in present(db, ctx.extensions.tables)):
                        _purge(db, erasures, forgotten)
                    db.value("PRAGMA journal_mode = DELETE")
            except sqlite3.Error as error:
                problem = explain(error)
                log.warning("backup.not_purged", path=str(backup.path), code=problem.code, error=problem.message)
                done &= problem.code in ("STORE_CORRUPT", "INTERNAL_ERROR")
    return done


def _purge(db: Db, erasures: dict[int, str], forgotten: list[int]) -> None:
    db.execute("BEGIN IMMEDIATE")
    missed = erasures.items() - switches.erasures(db).items()
    for project_id, at in missed:
        _erase_project(db, project_id, at=at)
    events.delete(db, quoting := events.still_whole(db, forgotten))
    if missed or quoting:
        events.drop_empty_sessions(db)
        events.optimize(db)
    db.execute("COMMIT")


def expire(ctx: Context, *, dry_run: bool) -> int:
    """Delete the events that are older than `history.keep_days`. Returns how many those are."""
    with ctx.store.read() as db:
        old = events.until(db, oldest_kept(ctx))
    if old and not dry_run:
        for start in range(0, len(old), _PAGE):
            with ctx.store.write() as db:
                events.delete(db, old[start : start + _PAGE])
        with ctx.store.write() as db:
            events.drop_empty_sessions(db)
            events.optimize(db)
    return len(old)
