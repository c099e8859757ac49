"""Changing an entry that echokeep saved, in its file. It keeps its id, and every other byte of the file stays."""

from dataclasses import replace
from pathlib import Path

from echokeep.api.editing import Edit, Edited
from echokeep.api.entries import Entry
from echokeep.base.conflicts import conflict_error, conflict_line
from echokeep.base.errors import EchokeepError
from echokeep.base.files import stamp
from echokeep.memory import writing
from echokeep.memory.context import Context
from echokeep.memory.states import recompute_state
from echokeep.model.end_dates import UNTIL_TAG, until_tag
from echokeep.model.entries import Draft, Place, Proposal
from echokeep.model.kept import is_saved_source
from echokeep.model.propose import propose
from echokeep.services.destinations import Destination
from echokeep.services.saving import title_from
from echokeep.sources.echoes import layout, splitting, writer
from echokeep.sources.echoes.indexing import KIND, PERSONAL, read_file
from echokeep.sources.echoes.rewriting import Rewrite
from echokeep.store import files, projects, verdicts, views
from echokeep.store.db import Db
from echokeep.store.views import Key


def _refusal(entry: Entry, why: str, fix: str = "") -> EchokeepError:
    fix = fix or (
        f"Edit line {entry.line} of the file yourself." if entry.line else "Save a new one with --supersedes."
    )
    return EchokeepError("NOT_EDITABLE", f"{entry.id} {why}; nothing was changed", fix=fix, path=entry.path)


def _changed(draft: Draft, request: Edit) -> Draft:
    content = draft.content if request.content is None else request.content
    # A title that was made from the text follows it.
    title = (request.title or "").strip() or (title_from(content) if draft.title == title_from(draft.content) else "")
    tags = draft.tags
    if request.until is not None:
        until = [] if request.until.strip().lower() == "none" else [until_tag(request.until)]
        tags = (*(tag for tag in tags if not tag.startswith(UNTIL_TAG)), *until)
    return replace(draft, title=title or draft.title, content=content, tags=tags)


def _check(ctx: Context, entry: Entry, seen: str | None) -> None:
    if not (entry.kind in (KIND, PERSONAL) and is_saved_source(entry.source)):
        raise _refusal(entry, "was not saved by echokeep")
    if entry.state != "active":
        raise _refusal(entry, f"is {entry.state}", "Save what holds now as a new entry.")
    if not (entry.line and entry.path) or layout.is_archive(Path(entry.path)):
        raise _refusal(entry, "is not in a live file of this checkout")
    if seen not in (None, entry.content):
        raise _refusal(entry, "changed while you were editing it", "Run the command again.")
    if line := conflict_line(Path(entry.path), limit=ctx.settings.limits.file_bytes):
        raise conflict_error(Path(entry.path), line)


def _is_ruled_out(db: Db, project_id: int, proposal: Proposal) -> bool:
    verdict = verdicts.on(db, project_id, proposal.text)
    return verdicts.forgotten(db).covers(proposal) or bool(verdict and verdict.kind != "verified")


def edit(ctx: Context, key: Key, request: Edit, *, person: str) -> Edited:
    with ctx.store.read() as db:
        entry, project = views.load(db, [key.pk])[key.pk], projects.by_id(db, key.project_id)
    _check(ctx, entry, request.seen)
    path = Path(entry.path or "")
    seen, data = stamp(path), read_file(ctx, project, path)
    found = next((replace(d, role=entry.role) for d in splitting.read(data).drafts if d.line == entry.line), None)
    if not found or propose(found, entry_bytes=ctx.settings.limits.entry_bytes).hash != key.hash:
        raise _refusal(entry, "has just changed in its file", "Run the command again.")
    text, proposal = writer.prepare(ctx, _changed(found, request))
    new = splitting.with_entry_replaced(data, found.line, writer.render(found), text)
    if new is None:
        raise _refusal(entry, "holds something that was added by hand, which would be lost")
    if new == data:
        return Edited(entry, changed=False)
    with ctx.store.read() as db:
        if _is_ruled_out(db, key.project_id, proposal):
            raise _refusal(entry, "would get a text that a person ruled out", "Use other words, or `undo` the verdict.")

    def record(db: Db) -> None:
        # Told outright, since a new title with a new body would be read as another entry.
        writing.edit(ctx, db, Place(key.project_id, str(path), entry.kind), [(key.pk, proposal)], actor=person)
        recompute_state(ctx, db, [key.pk], actor=person)
        files.invalidate(db, key.project_id, str(path))

    where = Destination(project, entry.kind, project.checkout_of(path) if project else path.parent)
    rewrite = Rewrite(path, data, new, {path: seen}, "edited")
    try:
        rewrite.run(ctx, where.lock(ctx, entry.role), None, record)
        rewrite.drop_backup_of_own_file()
        writer.tell_rune(ctx, project, path)
    finally:
        ctx.index_now(entry.kind, path, key.project_id)
    with ctx.store.read() as db:
        return Edited(views.load(db, [key.pk])[key.pk], changed=True, backup=rewrite.backup)
