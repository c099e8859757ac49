"""The crawl of projects that have switched it on."""

from echokeep.codegraph import crawl as crawling
from echokeep.codegraph.rounds import each_project
from echokeep.context import Context
from echokeep.store import crawls, projects
from jobs.kinds import Job


def crawl(ctx: Context, *, dry_run: bool) -> dict[str, object]:
    """Refresh the code graph and project map of each project with `crawl --auto`."""
    with ctx.store.read() as db:
        chosen = [project for pk in sorted(crawls.automatic(db)) if (project := projects.by_id(db, pk))]
    done, failed = each_project(
        ctx, "crawl", chosen, lambda project: crawling.crawl(ctx, project, dry_run=dry_run), dry_run=dry_run
    )
    changed = sum(one.parsed + one.removed + len(one.map_updated) for one in done)
    return {"projects": len(done), "failed": failed, "changed": changed}


JOBS = (Job("crawl", crawl, lambda settings: settings.code.crawl_seconds),)
