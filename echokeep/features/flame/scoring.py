"""Scoring a team's report files, and keeping the score."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

import structlog

from echokeep.api.flame import Role, Score
from echokeep.base.errors import BadFile
from echokeep.features.flame import criteria, sql
from echokeep.features.flame.checkout import Checkout
from echokeep.features.flame.criteria import Criterion
from echokeep.features.flame.passages import Passage, passages, read_report
from echokeep.features.flame.protocol import role_of
from echokeep.features.flame.roster import json_object
from echokeep.features.flame.score import Size, score
from echokeep.features.flame.settings import FlameSettings
from echokeep.features.flame.tasks import Task
from echokeep.memory.context import Context
from echokeep.store.projects import Project

log = structlog.get_logger()


@dataclass(kw_only=True)
class Submission:
    checkout: Path
    team: str
    task: Task | None
    reports: list[Path]
    criteria: Path | None = None
    description: str = ""
    role: Role | None = None
    size: Size = Size()  # noqa: RUF009


def document(ctx: Context, path: Path, checkout: Path) -> list[Passage]:
    text = read_report(path, limit=ctx.settings.of(FlameSettings).report_bytes)
    if text is None:
        raise BadFile("REPORT_MISSING", "no such file", fix="Check the path.", path=path)
    return passages(text, str(path.relative_to(checkout) if path.is_relative_to(checkout) else path))


def _criteria(ctx: Context, given: Submission, report: list[Passage]) -> list[Criterion]:
    """From the file named, else the task file, else the task's description, else the report itself."""
    found: list[Criterion] = []
    if given.criteria:
        found = criteria.listed(document(ctx, given.criteria, given.checkout), whole=True)
    elif given.task and os.path.exists(given.task.file):
        found = criteria.listed(document(ctx, given.task.file, given.checkout))
    if given.criteria and not found:
        problem = "holds no criteria"
    else:
        found = found or criteria.listed(passages(given.description)) or criteria.listed(report)
        if len(found) <= criteria.MOST:
            return found
        problem = f"{len(found):,} criteria are more than the limit of {criteria.MOST}"
    fix = f"List 1 to {criteria.MOST} criteria, one a line or list item."
    raise BadFile("CRITERIA_UNUSABLE", problem, fix=fix, path=given.criteria)


def _starting_commit(task: Task | None) -> str:
    commit = str(task and json_object(task.gate_marker).get("commit"))
    return commit if re.fullmatch(r"[0-9a-f]{40,64}", commit) else "HEAD"


def submit(ctx: Context, project: Project, given: Submission) -> Score:
    report = [passage for path in given.reports for passage in document(ctx, path, given.checkout)]
    checkout = Checkout(
        given.checkout,
        file_bytes=ctx.settings.limits.file_bytes,
        reports=given.reports,
        since=_starting_commit(given.task),
    )
    role = given.role or role_of(given.team)
    result = score(
        report, _criteria(ctx, given, report), checkout, ctx.settings.of(FlameSettings), role=role, size=given.size
    )
    assert result.score is not None and result.verdict
    task = given.task.id if given.task else None
    with ctx.store.write() as db:
        sql.add_score(
            db, project.id, given.team, task, now=ctx.timestamp(), score=result.score, verdict=result.verdict,
            ok=result.ok,
        )  # fmt: skip
    log.info("flame.scored", team=given.team, task=task, score=result.score, verdict=result.verdict, ok=result.ok)
    return result


def unscored(ctx: Context, team: str, report: Path) -> Score:
    """The report of a team that is not gated only has to say something."""
    ok = bool(document(ctx, report, report.parent))
    text = f"Not scored: `flame.teams` does not match {team}. The report is {'not empty' if ok else 'empty'}."
    return Score(ok, None, reasons=[] if ok else ["fail: the report is empty"], text=text)
