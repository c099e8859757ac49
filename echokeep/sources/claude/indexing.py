"""Indexing one of Claude Code's memory files as it is now."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from echokeep.base.files import read_text
from echokeep.base.findings import Finding
from echokeep.memory.context import Context
from echokeep.memory.ingest import Ingested, ingest
from echokeep.model.entries import Place, Proposal
from echokeep.model.leaks import secret_findings
from echokeep.model.propose import propose
from echokeep.sources.claude.layout import INDEX, KIND
from echokeep.sources.claude.reader import read_memory
from echokeep.store import placements, views
from echokeep.store.db import Db

# What Claude Code loads of the index at the start of a session.
LOADED_LINES = 200
LOADED_BYTES = 25_000


@dataclass
class Snapshot:
    """A memory file, parsed and ready to be written to the store."""

    place: Place
    proposals: list[Proposal]
    private: list[str]
    findings: list[Finding]

    def store(self, ctx: Context, db: Db, *, settled: bool) -> Ingested:
        for former in self._former_names(db):
            withdraw(ctx, db, self.place.project_id, former)
        return ingest(ctx, db, self.place, self.proposals, settled=settled, private=self.private)

    def _former_names(self, db: Db) -> list[str]:
        """Vanished files that held this very text. Letting them go first gives a renamed memory its old id."""
        same = [key.pk for new in self.proposals for key in views.by_hash(db, new.hash, self.place.project_id)]
        folder = os.path.dirname(self.place.path)
        siblings = (path for path in placements.paths_of(db, same) if os.path.dirname(path) == folder)
        return [path for path in siblings if path != self.place.path and not os.path.lexists(path)]


def withdraw(ctx: Context, db: Db, project_id: int, path: str) -> None:
    ingest(ctx, db, Place(project_id, path, KIND), [])


def snapshot(ctx: Context, project_id: int, path: Path) -> Snapshot:
    limits = ctx.settings.limits
    text = read_text(path, limit=limits.file_bytes, setting="limits.file_bytes", within=path.parent) or ""
    memory = read_memory(text, path)
    proposals = [propose(memory.draft, entry_bytes=limits.entry_bytes)] if memory.draft else []
    findings = [*secret_findings(text, str(path)), *_overflow(text, path)]
    if any("truncated" in proposal.draft.tags for proposal in proposals):
        fix = "Split the file, or raise `limits.entry_bytes` in config.toml."
        findings.append(Finding("ENTRY_TRUNCATED", "warning", str(path), "only the file's start is indexed", fix))
    return Snapshot(Place(project_id, str(path), KIND), proposals, memory.private, findings)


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
