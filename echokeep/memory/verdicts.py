"""People's verdicts on entries, and forgetting one for good."""

import getpass
import sqlite3
from contextlib import closing
from pathlib import Path

from echokeep.api.entries import VerdictKind
from echokeep.api.verdicts import Forgotten
from echokeep.base.errors import EchokeepError
from echokeep.base.git import user_name
from echokeep.memory import erasure
from echokeep.memory.context import Context
from echokeep.memory.states import recompute_state
from echokeep.model.propose import clean
from echokeep.store import audit, entries, links, placements, texts, verdicts, views
from echokeep.store.verdicts import Verdict
from echokeep.store.views import Key


def person_at(folder: Path | str) -> str:
    return clean(user_name(Path(folder)) or getpass.getuser())


def _how(confirmed_by: str) -> str:
    return "confirmed on a terminal" if confirmed_by == "terminal" else f"confirmation skipped with {confirmed_by}"


def judge(
    ctx: Context, key: Key, kind: VerdictKind | None, *, person: str, reason: str | None, confirmed_by: str
) -> list[Key]:
    """Give a verdict on an entry's text, or (None) take it back. Returns the entries with that text."""
    reason = clean(reason).strip() or None if reason else None
    with ctx.store.write() as db:
        old = verdicts.get(db, key.project_id, key.hash)
        if kind:
            verdicts.put(db, Verdict(key.project_id, key.hash, kind, key.identity, person, ctx.instant(), reason))
        elif old:
            verdicts.clear(db, key.project_id, key.hash)
        else:
            raise EchokeepError("NO_VERDICT", f"{key.id} has no verdict to undo", fix=f"See `echokeep show {key.id}`.")
        same_text = views.by_hash(db, key.hash, key.project_id)
        note = "; ".join(filter(None, (reason, _how(confirmed_by))))
        change = audit.Change(key.project_id, key.id, "verdict", old.kind if old else None, kind, person, note)
        audit.record(db, [change], at=ctx.timestamp())
        verdicts.close_requests(db, (same.pk for same in same_text))
        recompute_state(ctx, db, (same.pk for same in same_text), actor=person)
    return same_text


def forget(ctx: Context, key: Key, *, person: str, confirmed_by: str) -> Forgotten:
    """Erase the text from every project, and never index it again."""
    held = [file for file in _copies_of_store(ctx) if _may_hold(file, key)]
    with ctx.store.write() as db:
        copies = views.by_hash(db, key.hash, None)
        pks = [copy.pk for copy in copies]
        files = sorted(path for path in placements.paths_of(db, pks) if path.startswith("/"))
        text = texts.load(db, [key.pk])[0]
        files += [copy for find in ctx.extensions.other_copies for copy in find(files, text)]
        neighbours = {other for pk in pks for other in links.linked(db, pk)}
        verdicts.forget_hash(db, key.hash)
        entries.erase(db, pks, ctx.extensions.tables)
        for copy in copies:
            verdicts.clear(db, copy.project_id, copy.hash)  # its reason may quote the text
        changes = (audit.Change(c.project_id, c.id, "forgotten", actor=person, note=_how(confirmed_by)) for c in copies)
        audit.record(db, changes, at=ctx.timestamp())
        recompute_state(ctx, db, neighbours, actor=person)
        erasure.scrub_after_commit(ctx, db)
    erased = erasure.scrub_if_pending(ctx)
    backups = [str(file) for file in held if _may_hold(file, key)]
    purged = [str(file) for file in held if str(file) not in backups]
    return Forgotten([copy.id for copy in copies], files, backups, purged, erased)


def _copies_of_store(ctx: Context) -> list[Path]:
    return sorted(file for file in ctx.home.data_dir.rglob("*.db") if file != ctx.home.store)


def _may_hold(backup: Path, key: Key) -> bool:
    try:
        with closing(sqlite3.connect(f"{backup.as_uri()}?immutable=1", uri=True)) as db:
            return bool(db.execute("SELECT 1 FROM entries WHERE hash = ? OR id = ?", (key.hash, key.id)).fetchone())
    except sqlite3.Error:
        return True
