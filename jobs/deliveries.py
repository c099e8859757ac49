"""Keeps the record of deliveries within its bounds."""

from datetime import timedelta

from echokeep.features.deliveries import sql
from echokeep.features.deliveries.settings import DeliveriesSettings
from echokeep.features.guards import attempts
from echokeep.memory.context import Context
from jobs.registry import Job

_PAGE = 500
_EVERY_SECONDS = 6 * 3600


def prune(ctx: Context, *, dry_run: bool) -> dict[str, object]:
    """Drop old deliveries from the record."""
    settings, now = ctx.settings.of(DeliveriesSettings), ctx.clock()
    with ctx.store.read() as db:
        old = sql.expired(db, before=(now - timedelta(days=settings.keep_days)).isoformat(), most=settings.keep_most)
    if not dry_run:
        for start in range(0, len(old), _PAGE):
            with ctx.store.write(durable=False) as db:
                sql.delete(db, old[start : start + _PAGE])
        attempts.prune(ctx.home.data_dir, days=ctx.settings.recall.session_days)
    return {"changed": len(old)}


JOBS = (Job("deliveries", prune, lambda settings: _EVERY_SECONDS),)
