"""People's verdicts on entries, and forgetting one for good."""

import getpass
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from echokeep.api.entries import VerdictKind
from echokeep.api.verdicts import Action, Forgotten
from echokeep.base.errors import EchokeepError
from echokeep.base.git import user_name
from echokeep.memory import erasure
from echokeep.memory.context import Context
from echokeep.memory.states import recompute_state
from echokeep.model.propose import clean
from echokeep.model.text_keys import is_stock_phrase, title_key
from echokeep.store import audit, entries, links, placements, texts, verdicts, views
from echokeep.store.db import Db
from echokeep.store.verdicts import Verdict
from echokeep.store.views import Key


def person_at(folder: Path | str) -> str:
    return clean(user_name(Path(folder)) or getpass.getuser())


def _how(confirmed_by: str) -> str:
    place = {"terminal": "a terminal", "page": "the page"}.get(confirmed_by)
    return f"confirmed on {place}" if place else f"confirmation skipped with {confirmed_by}"


class Extent(NamedTuple):
    """What a verdict or an erasure touches."""

    entries: list[Key]
    spared: list[Key]  # they have the same body under another title
    any_title: bool  # it will also hold for the body under a title that it has not had yet


def extent(db: Db, key: Key, action: Action) -> Extent:
    """An entry and its copies: in its project for a verdict, and in all for an erasure."""
    everywhere = views.by_hash(db, key.hash, None)
    near = [other for other in everywhere if action == "forget" or other.project_id == key.project_id]
    if action == "undo" and (given := verdicts.on(db, key.project_id, key.text)):
        touched = verdicts.entries_under(db, given)
        return Extent(touched, [other for other in near if other not in touched], any_title=False)
    text = texts.load(db, [key.pk])[0]
    # A body that stands under several titles takes its meaning from them.
    alone = all(other.text == key.text for other in everywhere) and not is_stock_phrase(text.content)
    copies = [other for other in near if other.text == key.text]
    return Extent(copies, [other for other in near if other.text != key.text], alone and action != "verify")


def _key_for(db: Db, key: Key, reach: Extent) -> str:
    """The body's own hash wherever that is safe, since a teammate's older release looks a verdict up by it."""
    taken = any(
        other.hash != key.hash or other.title_key not in (None, key.title_key)
        for other in verdicts.on_body(db, key.project_id, key.hash)
    )
    return key.text.titled if taken or reach.spared else key.hash


def judge(
    ctx: Context, key: Key, kind: VerdictKind | None, *, person: str, reason: str | None, confirmed_by: str
) -> list[Key]:
    """Give a verdict on an entry's text, or (None) take it back. Returns the entries that this touched."""
    reason = clean(reason).strip() or None if reason else None
    with ctx.store.write() as db:
        old = verdicts.on(db, key.project_id, key.text)
        reach = extent(db, key, "rule out" if kind else "undo")
        if kind:
            under, title = _key_for(db, key, reach), None if reach.any_title else key.title_key
            verdicts.put(db, Verdict(key.project_id, under, kind, key.identity, person, ctx.instant(), reason, title))
        elif old:
            verdicts.clear(db, key.project_id, old.hash)
        else:
            raise EchokeepError("NO_VERDICT", f"{key.id} has no verdict to undo", fix=f"See `echokeep show {key.id}`.")
        note = "; ".join(filter(None, (reason, _how(confirmed_by))))
        change = audit.Change(key.project_id, key.id, "verdict", old.kind if old else None, kind, person, note)
        audit.record(db, [change], at=ctx.timestamp())
        verdicts.close_requests(db, (same.pk for same in reach.entries))
        recompute_state(ctx, db, (same.pk for same in reach.entries), actor=person)
    return reach.entries


def forget(ctx: Context, key: Key, *, person: str, confirmed_by: str) -> Forgotten:
    """Erase the entry and its copies from every project, and never index the text again."""
    held = [file for file in _copies_of_store(ctx) if _may_hold(file, key)]
    with ctx.store.write() as db:
        copies, spared, any_title = extent(db, key, "forget")
        pks = [copy.pk for copy in copies]
        files = sorted(path for path in placements.paths_of(db, pks) if path.startswith("/"))
        text = texts.load(db, [key.pk])[0]
        files += [copy for find in ctx.extensions.other_copies for copy in find(files, text)]
        neighbours = {other for pk in pks for other in links.linked(db, pk)}
        given = {verdict for copy in copies if (verdict := verdicts.on(db, copy.project_id, copy.text))}
        verdicts.forget_hash(db, key.hash if any_title else key.text.titled)
        entries.erase(db, pks, ctx.extensions.tables)
        for verdict in given:
            if verdicts.entries_under(db, verdict):
                verdicts.put(db, verdict._replace(reason=None))
            else:
                verdicts.clear(db, verdict.project_id, verdict.hash)
        changes = (audit.Change(c.project_id, c.id, "forgotten", actor=person, note=_how(confirmed_by)) for c in copies)
        audit.record(db, changes, at=ctx.timestamp())
        recompute_state(ctx, db, neighbours, actor=person)
        erasure.scrub_after_commit(ctx, db)
    erased = erasure.scrub_if_pending(ctx)
    backups = [str(file) for file in held if _may_hold(file, key)]
    purged = [str(file) for file in held if str(file) not in backups]
    return Forgotten([copy.id for copy in copies], files, backups, purged, erased, [other.id for other in spared])


def _copies_of_store(ctx: Context) -> list[Path]:
    return sorted(file for file in ctx.home.data_dir.rglob("*.db") if file != ctx.home.store)


def _may_hold(backup: Path, key: Key) -> bool:
    query = "SELECT id, title FROM entries JOIN texts USING (pk) WHERE (hash = ? OR id = ?) AND title || content != ''"
    try:
        with closing(sqlite3.connect(f"{backup.as_uri()}?immutable=1", uri=True)) as db:
            found = db.execute(query, (key.hash, key.id)).fetchall()
    except sqlite3.Error:
        return True
    return any(entry_id == key.id or title_key(title) == key.title_key for entry_id, title in found)
