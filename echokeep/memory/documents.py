"""What the read-only Markdown sources share: instruction files, Claude Code's memory and decision records."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from echokeep.base.files import read_text
from echokeep.base.findings import Finding
from echokeep.memory.context import Context
from echokeep.memory.ingest import ingest
from echokeep.memory.source import Reading
from echokeep.model.entries import Draft, Place
from echokeep.model.leaks import secret_findings
from echokeep.model.propose import propose
from echokeep.store import placements, views
from echokeep.store.db import Db
from echokeep.store.queue import Hint


def read_document(ctx: Context, path: Path, within: Path | None = None) -> str:
    """Empty if the file is gone."""
    return read_text(path, limit=ctx.settings.limits.file_bytes, setting="limits.file_bytes", within=within) or ""


@dataclass(kw_only=True)
class Document(Reading):
    hint: Hint

    def holding(self, ctx: Context, text: str, drafts: Iterable[Draft]) -> Self:
        """Take in the drafts that were made of `text`, with what `doctor` should say of them."""
        self.proposals = [propose(draft, entry_bytes=ctx.settings.limits.entry_bytes) for draft in drafts]
        fix = "Split it, or raise `limits.entry_bytes` in config.toml."
        cut = [
            Finding("ENTRY_TRUNCATED", "warning", self.hint.path, f"line {n}: only its start is indexed", fix, n)
            for n in (each.draft.line for each in self.proposals if "truncated" in each.draft.tags)
        ]
        self.findings = [*self.findings, *secret_findings(text, self.hint.path), *cut]
        return self

    def before(self, ctx: Context, db: Db) -> bool:
        """Let go of vanished files that held these very texts, so that a renamed file's entries keep their ids."""
        kind, path, project_id = self.hint
        if not self.proposals or placements.entries_at(db, project_id, path):
            return True
        same = [key.pk for new in self.proposals for key in views.by_hash(db, new.hash, project_id)]
        for former in placements.paths_of(db, same, kind=kind):
            if os.path.islink(former) or not os.path.exists(former):
                ingest(ctx, db, Place(project_id, former, kind), [])
        return True
