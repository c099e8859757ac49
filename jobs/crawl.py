"""The crawl of projects that have switched it on."""

from echokeep.features.codegraph import crawl as crawling
from echokeep.features.codegraph.settings import CodeSettings
from echokeep.features.codegraph.sql import crawls
from echokeep.memory.context import Context
from echokeep.memory.per_project import each_project
from echokeep.store import projects
from jobs.registry import Job


def crawl(ctx: Context, *, dry_run: bool) -> dict[str, object]:
    """Refresh the code graph and project map of each project with `crawl --auto`."""
    with ctx.store.read() as db:
        chosen = [project for pk in sorted(crawls.automatic(db)) if (project := projects.by_id(db, pk))]
    done, failed = each_project(
        ctx, "crawl", chosen, lambda project: crawling.crawl(ctx, project, dry_run=dry_run), dry_run=dry_run
    )
    changed = sum(one.parsed + one.removed + len(one.map_updated) for one in done)
    return {"projects": len(done), "failed": failed, "changed": changed}


JOBS = (Job("crawl", crawl, lambda settings: settings.of(CodeSettings).crawl_seconds),)
