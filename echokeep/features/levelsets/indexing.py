"""Indexing one report as it is now: an entry to search for, and a row that says whose it is and how new."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from echokeep.base.findings import Finding
from echokeep.features.levelsets import layout
from echokeep.features.levelsets.report import Report, read_report
from echokeep.features.levelsets.sql import Filed
from echokeep.memory import erasure
from echokeep.memory.context import Context
from echokeep.memory.ingest import Ingested, ingest
from echokeep.model.entries import Draft, Place, Proposal, Rank
from echokeep.model.leaks import secret_findings
from echokeep.model.propose import propose
from echokeep.store import placements, texts
from echokeep.store.db import Db
from echokeep.store.projects import Project


@dataclass(frozen=True)
class Snapshot:
    """With no row and no proposal, the file is gone or is no report."""

    row: Filed | None = None
    proposal: Proposal | None = None
    private: tuple[str, ...] = ()
    findings: tuple[Finding, ...] = ()

    def store(self, ctx: Context, db: Db, project: Project, path: Path, *, settled: bool) -> Ingested:
        is_copy = layout.is_anchor(path) or project.checkout_of(path) != project.path
        place = Place(project.id, str(path), layout.REPORT, Rank.WORKTREE if is_copy else Rank.MAIN)
        proposals = [self.proposal] if self.proposal else []
        done = ingest(ctx, db, place, proposals, settled=None if self.private else settled, private=self.private)
        if self.private and (done.added or done.edited or done.removed):
            # A label rewords the line that it is put on, so the old text cannot be found by its lines alone.
            gone = placements.missing_from(db, project.id, str(path))
            texts.blank(db, gone)
            if gone or done.edited:
                erasure.scrub_after_commit(ctx, db)
        return done


def snapshot(ctx: Context, project: Project, path: Path, text: str, modified: float) -> Snapshot:
    report = read_report(text, path, project.checkout_of(path))
    private = tuple(report.record.private)
    # One that is wholly off the record is kept, so that its empty text replaces that of its copies.
    if report.is_blank and not private:
        return Snapshot()
    about = [f"Tier {report.tier}" if report.tier else "", report.role, report.status]
    draft = Draft(
        title=f"Levelset: {report.conversation}",
        content=f"{'; '.join(filter(None, about))}\n\n{report.body}".strip(),
        role="levelset",
        date=report.date and report.date[:10],
        source=f"levelset:{layout.original_name(path)}",
        tags=("redacted",) if private else (),
    )
    proposal = propose(draft, entry_bytes=ctx.settings.limits.entry_bytes)
    row = Filed(
        str(path),
        layout.name_key(report.conversation),
        report.tier,
        report.date,
        _written(report.date, modified),
        modified,
        report.digest,
        bool(private),
    )
    return Snapshot(row, proposal, private, tuple(_findings(str(path), text, report, proposal)))


def _written(date: str | None, modified: float) -> float:
    """The stated time. The file's own stands in where the report states none, or only that same day."""
    if not date:
        return modified
    stated = datetime.fromisoformat(date).replace(tzinfo=UTC).timestamp()
    return modified if "T" not in date and 0 <= modified - stated < timedelta(days=1).total_seconds() else stated


def _findings(path: str, text: str, report: Report, proposal: Proposal) -> list[Finding]:
    found = []
    if shortcomings := report.shortcomings():
        fix = "Complete it; `echokeep levelset check FILE` tells when it is."
        found.append(Finding("LEVELSET_INCOMPLETE", "warning", path, "; ".join(shortcomings), fix))
    found += secret_findings(text, path)
    if "truncated" in proposal.draft.tags:
        message = "only the start of the report is searchable; checkpoints use all of it"
        fix = "Shorten it, or raise `limits.entry_bytes` in config.toml."
        found.append(Finding("ENTRY_TRUNCATED", "warning", path, message, fix))
    return found
