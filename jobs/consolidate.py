"""The comparison of new and changed entries with their neighbours."""

from echokeep.memory.context import Context
from echokeep.search.embeddings.client import Embedder
from echokeep.services.consolidation import consolidate as consolidation
from echokeep.store import comparing, vectors
from jobs.registry import Job


def consolidate(ctx: Context, *, dry_run: bool) -> dict[str, object]:
    """Suggest what to do about entries that repeat or reverse others, have run out, or go unheeded."""
    with ctx.store.read() as db:
        # While the model has much to read, each entry waits for it and is compared once.
        patient = not dry_run and Embedder.of(ctx).is_loaded and vectors.backlog(db) > consolidation.PAGE
        total = comparing.backlog(db, None)
    tally = consolidation.consolidate(
        ctx,
        only_embedded=patient,
        dry_run=dry_run,
        progress=lambda done: ctx.progress("Comparing", done, max(total, done)),
    )
    return {"compared": tally.compared, "suggested": dict(+tally.made), "changed": tally.made.total()}


JOBS = (Job("consolidate", consolidate, lambda settings: settings.schedule.consolidate_seconds),)
