"""Checks of the latest levelset reports."""

from collections.abc import Iterator

from echokeep.context import Context
from echokeep.errors import explain
from echokeep.findings import Finding
from echokeep.levelsets.collisions import find_collisions
from echokeep.levelsets.exposure import exposures
from echokeep.levelsets.flags import find_flags
from echokeep.levelsets.survey import survey
from echokeep.projects import is_available
from echokeep.store import levelsets, projects


def levelset_reports(ctx: Context) -> Iterator[Finding]:
    with ctx.store.read() as db:
        reporting = [projects.by_id(db, pk) for pk in levelsets.reporting_projects(db)]
    for project in filter(is_available, filter(None, reporting)):
        try:
            latest = survey(ctx, project).latest
            yield from (flag.finding for flag in find_flags(project, latest, find_collisions(latest)))
            yield from exposures(ctx, project)
        except OSError as error:
            yield Finding.of(explain(error))


CHECKS = (levelset_reports,)
