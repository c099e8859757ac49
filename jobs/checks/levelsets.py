"""Checks of the latest levelset reports."""

from collections.abc import Iterator

from echokeep.base.errors import explain
from echokeep.base.findings import Finding
from echokeep.features.levelsets import sql as levelsets
from echokeep.features.levelsets.collisions import find_collisions
from echokeep.features.levelsets.flags import find_flags
from echokeep.features.levelsets.latest_reports import survey
from echokeep.features.levelsets.leaked_copies import exposures
from echokeep.memory.context import Context
from echokeep.memory.projects import is_available
from echokeep.store import projects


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
