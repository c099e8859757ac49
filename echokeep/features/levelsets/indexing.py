"""Indexing one report as it is now: an entry to search for, and a row that says whose it is and how new."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

from echokeep.base.errors import BadFile
from echokeep.base.files import decode, read_text
from echokeep.base.findings import Finding
from echokeep.base.front_matter import read_front_matter
from echokeep.features.levelsets import checkpoint, layout, sql, synthesis
from echokeep.features.levelsets.report import CHECKPOINT_TYPE, Report, is_checkpoint, read_report
from echokeep.features.levelsets.settings import LevelsetsSettings
from echokeep.features.levelsets.sql import Filed
from echokeep.memory import erasure
from echokeep.memory.context import Context
from echokeep.memory.ingest import Ingested
from echokeep.memory.source import Reading
from echokeep.model.entries import Draft, Proposal, Rank
from echokeep.model.leaks import secret_findings
from echokeep.model.propose import propose
from echokeep.store import placements, texts
from echokeep.store.db import Db
from echokeep.store.projects import Project
from echokeep.store.queue import Observation


@dataclass(kw_only=True)
class _Report(Reading):
    project: Project
    row: Filed | None  # None if the file is gone, or is no report

    def after(self, ctx: Context, db: Db, done: Ingested) -> None:
        project, path = self.project, done.place.path
        if self.private and (done.added or done.edited or done.removed):
            # A label rewords the line that it is put on, so the old text cannot be found by its lines alone.
            gone = placements.missing_from(db, project.id, path)
            texts.blank(db, gone)
            if gone or done.edited:
                erasure.scrub_after_commit(ctx, db)
        if self.row and not sql.in_use(db, project.id):
            db.after_commit(lambda: ctx.replan_watches(project.id))
        if sql.put_report(db, project.id, path, self.row):
            synthesis.request(ctx, db, project)


def read(ctx: Context, project: Project | None, observation: Observation) -> Reading:
    assert project is not None
    path = Path(observation.path)
    try:
        reading = _read(ctx, project, path)
    except BadFile as error:
        if layout.checkpoint_number(path) is not None:
            raise
        # A checkpoint must not leave a report out without saying so.
        return _Report(proposals=None, findings=[Finding.of(error)], project=project, row=Filed(observation.path))
    if layout.is_anchor(path) or project.checkout_of(path) != project.path:
        reading.rank = Rank.WORKTREE
    return reading


def _read(ctx: Context, project: Project, path: Path) -> Reading:
    checkout, nothing = project.checkout_of(path), _Report(project=project, row=None)
    if layout.checkpoint_number(path) is not None:
        sealed = read_text(path, limit=ctx.settings.limits.file_bytes, setting="limits.file_bytes", within=checkout)
        return replace(nothing, findings=_check_seal(path, sealed))
    if not layout.is_report_name(path.name):
        return nothing
    data = layout.read(path, limit=ctx.settings.of(LevelsetsSettings).file_bytes, within=checkout)
    text = decode(data or b"", path)
    if read_front_matter(text).fields.get("type") == CHECKPOINT_TYPE:
        return replace(nothing, findings=_check_seal(path, text))
    if not data or is_checkpoint(path, text):
        return nothing
    return _report(ctx, project, path, text, path.stat().st_mtime) or nothing


def _check_seal(path: Path, text: str | None) -> list[Finding]:
    if text is None or checkpoint.is_intact(text):
        return []
    message = "the checkpoint was changed after it was written"
    fix = "Restore it from git, and put the correction in a new report."
    return [Finding("CHECKPOINT_EDITED", "error", str(path), message, fix)]


def _report(ctx: Context, project: Project, path: Path, text: str, modified: float) -> _Report | None:
    report = read_report(text, path, project.checkout_of(path))
    private = tuple(report.record.private)
    # One that is wholly off the record is kept, so that its empty text replaces that of its copies.
    if report.is_blank and not private:
        return None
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
    findings = _findings(str(path), text, report, proposal)
    return _Report(
        proposals=[proposal], private=private, findings=findings, final=bool(private), project=project, row=row
    )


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
