"""Indexing one of Claude Code's memory files as it is now."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from echokeep.base.files import read_text
from echokeep.base.findings import Finding
from echokeep.memory.context import Context
from echokeep.memory.ingest import Ingested, ingest
from echokeep.memory.source import Reading, Target
from echokeep.model.entries import Place
from echokeep.model.leaks import secret_findings
from echokeep.model.propose import propose
from echokeep.sources.claude import layout
from echokeep.sources.claude.layout import INDEX, KIND
from echokeep.sources.claude.reader import read_memory
from echokeep.store import placements, views
from echokeep.store.db import Db
from echokeep.store.projects import Project
from echokeep.store.queue import Hint, Observation

# What Claude Code loads of the index at the start of a session.
LOADED_LINES = 200
LOADED_BYTES = 25_000


def watch(ctx: Context, project: Project | None) -> Iterator[Target]:
    # Nothing tells whose a memory is in a folder that two projects share, so neither gets it.
    if not project or (layout.memory_folders(ctx.home, project) and layout.namesakes(ctx, project)):
        return
    root, name = layout.projects_folder(ctx.home), layout.folder_pattern(str(project.path))
    if "*" in name:
        yield Target(KIND, root, (f"{name}/memory/*.md",), project.id)
    else:
        yield Target(KIND, root / name / "memory", ("*.md",), project.id)


@dataclass(kw_only=True)
class _Memory(Reading):
    hint: Hint

    def before(self, ctx: Context, db: Db) -> bool:
        """Let go of vanished files that held this very text, so that a renamed memory gets its old id."""
        _, path, project_id = self.hint
        same = [key.pk for new in self.proposals or () for key in views.by_hash(db, new.hash, project_id)]
        for former in placements.paths_of(db, same):
            if os.path.dirname(former) == os.path.dirname(path) and former != path and not os.path.lexists(former):
                ingest(ctx, db, Place(project_id, former, KIND), [])
        return True


@dataclass(kw_only=True)
class _Disowned(Reading):
    """A file that is still there, but is no longer this project's own, nor that of its namesakes."""

    namesakes: list[Project]

    def after(self, ctx: Context, db: Db, done: Ingested) -> None:
        for other in self.namesakes:
            ingest(ctx, db, done.place._replace(project_id=other.id), [])


def read(ctx: Context, project: Project | None, observation: Observation) -> Reading:
    assert project is not None
    path = Path(observation.path)
    if not layout.is_memory_of(ctx.home, project, path):
        return Reading(watched=False, final=True)
    if namesakes := layout.namesakes(ctx, project):
        return _Disowned(watched=False, final=True, namesakes=namesakes)
    limits = ctx.settings.limits
    text = read_text(path, limit=limits.file_bytes, setting="limits.file_bytes", within=path.parent) or ""
    memory = read_memory(text, path)
    proposals = [propose(memory.draft, entry_bytes=limits.entry_bytes)] if memory.draft else []
    findings = [*secret_findings(text, str(path)), *_overflow(text, path)]
    if any("truncated" in proposal.draft.tags for proposal in proposals):
        fix = "Split the file, or raise `limits.entry_bytes` in config.toml."
        findings.append(Finding("ENTRY_TRUNCATED", "warning", str(path), "only the file's start is indexed", fix))
    return _Memory(proposals=proposals, private=memory.private, findings=findings, hint=observation.hint)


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
