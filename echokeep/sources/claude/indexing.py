"""Watching Claude Code's memory, and indexing one of its files as it is now."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from echokeep.base.errors import BadFile
from echokeep.base.files import read_text, stamp
from echokeep.base.findings import Finding
from echokeep.memory.context import Context
from echokeep.memory.documents import Document, read_document
from echokeep.memory.ingest import Ingested, ingest
from echokeep.memory.source import NO_FILE, Reading, Target
from echokeep.model.entries import Draft
from echokeep.model.propose import content_hash, propose
from echokeep.sources.claude import configured, layout, sql
from echokeep.sources.claude.layout import INDEX, KIND, Root
from echokeep.sources.claude.reader import Index, is_index, read_index, read_memory
from echokeep.store import files, queue, verdicts
from echokeep.store.db import Db
from echokeep.store.projects import GLOBAL, Project
from echokeep.store.queue import Hint, Observation

# What Claude Code loads of the index at the start of a session.
LOADED_LINES = 200
LOADED_BYTES = 25_000


def watch(ctx: Context, project: Project | None) -> Iterator[Target]:
    project_id = project.id if project else GLOBAL
    for root in layout.roots(ctx, project):
        yield Target(KIND, root.folder, ("**/*.md",), project_id)
    if not project:
        yield Target(KIND, ctx.home.claude_dir, ("settings.json",))
        return
    if project.path / ".claude" != ctx.home.claude_dir:
        yield Target(KIND, project.path / ".claude", configured.FILES, project_id)
    # Folders whose names are not known before they appear.
    name = layout.folder_pattern(str(project.path))
    if "*" in name or layout.is_without_git(project):
        awaited = f"{name}/memory/{NO_FILE}" if "*" in name else f"{name}-*/{NO_FILE}"
        yield Target(KIND, layout.projects_folder(ctx.home), (awaited,), project_id)


@dataclass(kw_only=True)
class _Settings(Reading):
    hint: Hint

    def after(self, ctx: Context, db: Db, done: Ingested) -> None:
        if self.memo != files.memo(db, self.hint):
            # The user's own settings bear on every project.
            db.after_commit(lambda: ctx.replan_watches(self.hint.project_id or None))


@dataclass(kw_only=True)
class _Disowned(Reading):
    """A file that is still there, but is no longer this project's own, nor that of its namesakes."""

    namesakes: list[Project]

    def after(self, ctx: Context, db: Db, done: Ingested) -> None:
        for other in self.namesakes:
            ingest(ctx, db, done.place._replace(project_id=other.id), [])


@dataclass(kw_only=True)
class _Index(Document):
    root: Root

    def after(self, ctx: Context, db: Db, done: Ingested) -> None:
        """Have the files read again of which it now says something else."""
        folder = f"{Path(self.hint.path).parent}/"
        outdated = [
            hint
            for hint in files.stamps(db, self.hint.project_id)
            if hint.kind == KIND
            and hint.path.startswith(folder)
            and not is_index(Path(hint.path))
            and files.memo(db, hint) != _digest(_summary(ctx, self.root, Path(hint.path))[0])
        ]
        queue.enqueue(ctx.store, outdated, due=ctx.clock().timestamp())


def read(ctx: Context, project: Project | None, observation: Observation) -> Reading:
    hint, path = observation.hint, Path(observation.path)
    if path.suffix.lower() == ".json":
        return _Settings(proposals=None, memo=_digest(configured.written(hint.path)), hint=hint)
    root = next((root for root in layout.roots(ctx, project) if path.is_relative_to(root.folder)), None)
    if not root:
        is_shared = project and layout.is_memory_of(ctx.home, project, path)
        namesakes = layout.namesakes(ctx, project) if project and is_shared else []
        return _Disowned(watched=False, final=True, namesakes=namesakes)
    text, name = read_document(ctx, path, root.within), f"{root.label}{path.relative_to(root.folder)}"
    memory = read_memory(text, path, name)
    drafts = [memory.draft] if memory.draft else []
    if is_index(path):
        if not (memory.draft and _is_stored_whole(ctx, hint.project_id, memory.draft)):
            drafts = read_index(text, name).lessons
        index = _Index(hint=hint, root=root, private=memory.private, findings=list(_overflow(text, path)))
        return index.holding(ctx, text, drafts)
    # Not in the body, to which verdicts are tied: rewording the index must not undo them.
    summary, private = _summary(ctx, root, path)
    for draft in drafts:
        draft.evidence = summary
    return Document(hint=hint, private=[*memory.private, *private], memo=_digest(summary)).holding(ctx, text, drafts)


def _is_stored_whole(ctx: Context, project_id: int, whole: Draft) -> bool:
    """An index that a store holds as one entry stays one, so that its id, verdict and counters last."""
    proposal = propose(whole, entry_bytes=ctx.settings.limits.entry_bytes)
    with ctx.store.read() as db:
        return sql.has_source(db, project_id, KIND, whole.source) or verdicts.forgotten(db).covers(proposal)


def _digest(text: str) -> str | None:
    return content_hash(text)[:16] if text else None


def _summary(ctx: Context, root: Root, file: Path) -> tuple[str, list[str]]:
    """What the nearest index that points to a file says of it, and the private text of those on the way."""
    private = []
    for folder in (folder for folder in file.parents if folder.is_relative_to(root.folder)):
        if seen := stamp(folder / INDEX):
            index = _index_at(folder / INDEX, root.within, ctx.settings.limits.file_bytes, seen)
            private += index.private
            if summary := index.summaries.get(str(file.relative_to(folder))):
                return summary, private
    return "", private


@lru_cache(maxsize=4)
def _index_at(path: Path, within: Path, limit: int, _stamp: str) -> Index:
    try:
        return read_index(read_text(path, limit=limit, within=within) or "")
    except BadFile:  # reported when the index itself is read
        return read_index("")


def _overflow(text: str, path: Path) -> Iterator[Finding]:
    if path.name != INDEX:
        return
    data = text.strip().encode()
    lines = data.count(b"\n") + 1
    if lines > LOADED_LINES or len(data) > LOADED_BYTES:
        yield Finding(
            "CLAUDE_INDEX_TOO_LONG",
            "warning",
            str(path),
            f"has {lines:,} lines and {len(data):,} bytes, but Claude Code loads only the first"
            f" {LOADED_LINES} lines or {LOADED_BYTES:,} bytes of its memory index",
            "Keep one short line for each memory, and move details into files of their own.",
        )
