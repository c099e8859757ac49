"""Compaction on a schedule, for those who ask for it."""

from echokeep.base.findings import Finding
from echokeep.memory.context import Context
from echokeep.memory.projects import is_available
from echokeep.sources.echoes import compaction
from echokeep.store import findings, projects
from jobs.registry import Job

# An agent is at work, and the next run will do.
_PASSING = ("FILE_BUSY", "LOCK_HELD")


def compact(ctx: Context, *, dry_run: bool) -> dict[str, object]:
    """Move archival entries out of every project's role files."""
    with ctx.store.read() as db:
        registered = projects.registered(db)
    results = [
        compaction.compact(ctx, project, path, dry_run=dry_run)
        for project in filter(is_available, registered)
        for path in compaction.role_files(ctx, project, project.path)
        if not ctx.stopping.is_set()
    ]
    errors = [result.error for result in results if result.error]
    if not dry_run:
        lasting = [error for error in errors if error["code"] not in _PASSING]
        with ctx.store.write(durable=False) as db:
            found = (Finding(str(e["code"]), "warning", e["path"], str(e["message"]), str(e["fix"])) for e in lasting)
            findings.replace(db, "compact", found)
    return {"examined": len(results), "changed": sum(len(result.moved) for result in results), "skipped": len(errors)}


JOBS = (Job("compact", compact, lambda settings: settings.upkeep.compact_seconds),)
