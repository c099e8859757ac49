"""Importing notes from other memory tools. It only adds and updates, so importing twice doubles nothing."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from typing import Literal

from echokeep.api.backups import Import, Imported
from echokeep.base.checkouts import enclosing_root, main_checkout
from echokeep.base.errors import EchokeepError, usage_error
from echokeep.base.files import read_text
from echokeep.memory import projects
from echokeep.memory.context import Context
from echokeep.memory.ingest import ingest
from echokeep.model.entries import Draft, Place, Proposal
from echokeep.model.propose import propose
from echokeep.sources.imported import claude_mem, markdown_notes, memory_graph
from echokeep.sources.imported.extension import KIND
from echokeep.sources.imported.notes import in_parts, unusable
from echokeep.store import ageing, placements, views
from echokeep.store.db import Db

Format = Literal["markdown", "mcp-memory", "claude-mem"]
# Small enough that a save waits a moment at most.
_PAGE = 500
_GRAPH_LINE = re.compile(rb'"type"\s*:\s*"(?:entity|relation)"')


def format_of(path: Path) -> Format | None:
    """None for anything else, which is taken for an export of our own."""
    if path.is_dir() or (path.is_file() and path.name.lower().endswith(markdown_notes.SUFFIXES)):
        return "markdown"
    if not path.is_file():
        return None
    with path.open("rb") as file:
        start = file.read(2**16)
    if start.startswith(b"SQLite format 3\0"):
        return "claude-mem"
    return "mcp-memory" if _GRAPH_LINE.search(start.lstrip(b"\xef\xbb\xbf \r\n").partition(b"\n")[0]) else None


def import_notes(ctx: Context, request: Import, kind: Format, progress: Callable[[str, int, int], None]) -> Imported:
    """Everything is read before anything is stored, so a bad file changes nothing."""
    path, folder = Path(request.file).resolve(), Path(request.into or request.folder).resolve()
    left_out: Counter[str] = Counter()
    part = ""
    read: dict[Path, Iterable[Draft]]
    if kind == "claude-mem":
        left_out = claude_mem.projects_in(path)
        name = _chosen(left_out, request.name, main_checkout(enclosing_root(folder) or folder).name)
        part = f"/{name}"
        del left_out[name]
        read = {path: claude_mem.read_project(path, name)}
    elif kind == "mcp-memory":
        read = {path: memory_graph.read_graph(_text_of(ctx, path), path)}
    else:
        files = markdown_notes.files_in(path) if path.is_dir() else [path]
        read = {file: list(markdown_notes.read_notes(_text_of(ctx, file), file)) for file in files}
    limit = ctx.settings.limits.entry_bytes
    notes = {
        file: [note for draft in drafts for note in in_parts(draft, file, entry_bytes=limit)]
        for file, drafts in read.items()
    }
    total = sum(map(len, notes.values()))
    if not total:
        raise unusable(path, "it holds no notes", fix="Name a Markdown file with some text, or a folder of them.")
    done = Imported({"note": total}, request.dry_run, format=kind, left_out=dict(left_out))
    if request.dry_run:
        return done
    project = projects.ensure(ctx, folder)
    for file, drafts in notes.items():
        for start in range(0, len(drafts), _PAGE):
            if ctx.stopping.is_set():
                raise EchokeepError("DAEMON_STOPPED", "the daemon stopped during the import", fix="Run it again.")
            origin = f"import:{file}{part}#{start // _PAGE + 1}".encode(errors="replace").decode()
            _store(ctx, Place(project.id, origin, KIND), drafts[start : start + _PAGE], done)
            progress("Importing", done.added + done.matched + done.forgotten, total)
    ctx.store.texts_changed.set()
    return done


def _text_of(ctx: Context, path: Path) -> str:
    return read_text(path, limit=ctx.settings.limits.file_bytes, setting="limits.file_bytes") or ""


def _chosen(names: Counter[str], asked: str | None, own: str) -> str:
    if (asked or own) in names:
        return asked or own
    if not asked and len(names) <= 1:
        return next(iter(names), own)
    raise usage_error(
        f"claude-mem has nothing for a project called `{asked or own}`; it has {', '.join(sorted(names))}",
        fix="Run this in one of those projects, or choose one with --from NAME.",
    )


def _store(ctx: Context, place: Place, drafts: list[Draft], done: Imported) -> None:
    # Notes of one name in two files are two notes, and neither is an edit of the other.
    source = f"import:{done.format}:{sha256(place.path.encode()).hexdigest()[:6]}"
    limit = ctx.settings.limits.entry_bytes
    proposals = [propose(replace(draft, source=source, line=n), entry_bytes=limit) for n, draft in enumerate(drafts, 1)]
    with ctx.store.write() as db:
        own = [proposal for proposal in proposals if not _is_elsewhere(db, place, proposal)]
        # Never settled: a note that has left the other tool since the last import stays here.
        added = ingest(ctx, db, place, own, settled=False).added
        # An old note would be archived at once, though a person has just asked for it.
        if any(draft.date for draft in drafts):
            ageing.count_access(db, dict.fromkeys(added, 0), ctx.today().isoformat(), by_search=False)
        forgotten = len(own) - len(placements.entries_at(db, place.project_id, place.path))
    done.added += len(added)
    done.matched += len(drafts) - len(added) - forgotten
    done.forgotten += forgotten


def _is_elsewhere(db: Db, place: Place, proposal: Proposal) -> bool:
    """Whether another import, or a watched file, has brought this note already."""
    same = views.load(db, [key.pk for key in views.by_hash(db, proposal.hash, place.project_id)]).values()
    named = [entry for entry in same if entry.title == proposal.draft.title and entry.state != "missing"]
    return bool(named) and all(entry.path != place.path for entry in named)
