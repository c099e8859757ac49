"""Picking up work that was left unfinished."""

from echokeep.memory.context import Context
from echokeep.memory.erasure import scrub_if_pending
from echokeep.store import queue
from jobs.registry import Job


def recovery(ctx: Context, *, dry_run: bool) -> dict[str, object]:
    """Return stale claims and old dead letters to the queue, and finish an interrupted erasure."""
    now, age = ctx.clock().timestamp(), ctx.settings.queue.revive_seconds
    with ctx.store.read() as db:
        stale = [row.id for row in queue.observations(db, "claimed") if row.not_before <= now]
        old = [row.id for row in queue.observations(db, "dead") if abs(now - row.not_before) >= age]
    if not dry_run:
        queue.recover(ctx.store, now=now)
        queue.revive(ctx.store, old, now=now)
        scrub_if_pending(ctx)
    return {"recovered": len(stale), "revived": len(old), "changed": len(stale) + len(old)}


JOBS = (Job("recovery", recovery, lambda settings: settings.schedule.recovery_seconds),)
