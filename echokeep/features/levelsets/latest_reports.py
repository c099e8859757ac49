"""Each conversation's latest report, read from its file."""

import os
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from echokeep.base.errors import BadFile
from echokeep.base.files import decode
from echokeep.features.levelsets import layout, sql
from echokeep.features.levelsets.report import Report, read_report
from echokeep.features.levelsets.settings import LevelsetsSettings
from echokeep.features.levelsets.sql import Filed
from echokeep.memory.context import Context
from echokeep.store.projects import Project


@dataclass(frozen=True)
class Latest:
    path: Path
    report: Report
    anchored: bool


@dataclass(frozen=True)
class Survey:
    latest: list[Latest]  # by conversation
    unreadable: list[Path]


def load(ctx: Context, project: Project, path: Path) -> Report | None:
    """None if the file is gone, or unusable: then it has its finding from the queue."""
    checkout = project.checkout_of(path)
    try:
        data = layout.read(path, limit=ctx.settings.of(LevelsetsSettings).file_bytes, within=checkout)
        return read_report(decode(data, path), path, checkout) if data else None
    except BadFile:
        return None


def survey(ctx: Context, project: Project) -> Survey:
    with ctx.store.read() as db:
        filed = sql.reports(db, project.id)
    by_conversation = defaultdict(list)
    for row in filed:
        by_conversation[row.conversation].append(row)
    unreadable = [Path(row.path) for row in by_conversation.pop(None, [])]
    latest = []
    for rows in (by_conversation[key] for key in sorted(filter(None, by_conversation))):
        for row in _newest_first(project, rows):
            if (report := load(ctx, project, Path(row.path))) and not report.is_blank:
                copied = any(other.digest == row.digest and layout.is_anchor(Path(other.path)) for other in rows)
                latest.append(Latest(Path(row.path), report, copied or _has_notes(project, row, report)))
                break
    return Survey(latest, unreadable)


def _newest_first(project: Project, rows: list[Filed]) -> Iterator[Filed]:
    """One row for each report. A copy, in a worktree or anchored, never outranks its original."""

    def originals_first(row: Filed) -> tuple[bool, bool, float, str]:
        path = Path(row.path)
        return layout.is_anchor(path), project.checkout_of(path) != project.path, -row.modified, row.path

    seen: set[object] = set()
    reports = []
    for row in sorted(rows, key=originals_first):
        marks = {row.digest, (layout.original_name(Path(row.path)), row.date)}
        if not marks & seen:
            reports.append(row)
        seen |= marks
    return iter(sorted(reports, key=lambda row: (row.written, row.modified, row.path), reverse=True))


def _has_notes(project: Project, row: Filed, report: Report) -> bool:
    """Whether the agent has saved its state in its own words since it wrote the report."""
    names = {layout.name_key(name) for name in (report.agent, report.conversation) if name}
    return any(
        path.suffix.lower() == ".md"
        and not layout.is_report_name(path.name)
        and os.path.isfile(path)
        and path.stat().st_mtime >= row.written
        for agent in layout.children(project.checkout_of(Path(row.path)))
        if agent.name.startswith(".") and layout.name_key(agent.name) in names
        for path in layout.children(layout.folder(agent, layout.MEMORY))
    )
