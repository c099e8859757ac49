"""What is amiss in the latest reports."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from echokeep.base.findings import Finding
from echokeep.features.levelsets.collisions import Collision
from echokeep.features.levelsets.latest_reports import Latest
from echokeep.features.levelsets.paths import is_inside
from echokeep.features.levelsets.repository import Repository
from echokeep.store.projects import Project

_SEE = "`echokeep levelset synthesize --dry-run` names the files."


@dataclass(frozen=True)
class Flag:
    """The finding is stored and logged, so it quotes nothing that could be taken off the record later."""

    conversation: str
    finding: Finding
    files: tuple[str, ...] = ()


def find_flags(project: Project, reports: list[Latest], collisions: list[Collision]) -> Iterator[Flag]:
    repository = cache(Repository)
    shared: dict[Path, list[str]] = {}
    for collision in collisions:
        for latest in collision.between:
            shared.setdefault(latest.path, []).append(collision.file)
    for latest in reports:
        report, path, checkout = latest.report, str(latest.path), project.checkout_of(latest.path)
        name = report.conversation
        if files := shared.get(latest.path):
            message = "another conversation works on the same files"
            fix = f"Agree who keeps each file, and say so in a new report. {_SEE}"
            yield Flag(name, Finding("LEVELSET_COLLISION", "warning", path, message, fix), tuple(files))
        if finding := _commit_finding(latest, repository(checkout)):
            yield Flag(name, finding)
        made = [file for file, kept in report.made.items() if kept and is_inside(file)]
        if report.tier in (2, 3) and (files := repository(project.path).not_landed(made, checkout)):
            message = f"tier {report.tier} work has not reached the repository"
            fix = f"Carry the work over and commit it. {_SEE}"
            yield Flag(name, Finding("LEVELSET_NOT_LANDED", "warning", path, message, fix), tuple(files))
        if not latest.anchored:
            fix = "Run `echokeep levelset anchor FILE --agent NAME`."
            yield Flag(name, Finding("LEVELSET_NOT_ANCHORED", "info", path, "the session is not anchored", fix))


def _commit_finding(latest: Latest, repository: Repository) -> Finding | None:
    commit, path = latest.report.commit, str(latest.path)
    if not commit and not repository.head:
        return None
    behind = repository.commits_since(commit) if commit else None
    if behind is None:
        message = "its commit is unknown to the repository" if commit else "its commit is unknown: it names none"
        fix = "Fetch the commit, or correct `last_known_repo_state` in a new report."
        return Finding("LEVELSET_COMMIT_UNKNOWN", "warning", path, message, fix)
    # No count of commits: each further one would then make a new checkpoint of the same reports.
    fix = "Catch up, then run `echokeep levelset new`."
    return Finding("LEVELSET_BEHIND", "info", path, "its commit is behind HEAD", fix) if behind else None
