"""Merging the keyword index into one segment, without holding up other writers."""

from echokeep.memory.context import Context
from echokeep.store import health


def merge_keywords(ctx: Context) -> int:
    """Optimise the keyword index, yielding the writer after each step. Returns the steps taken."""
    steps = 0
    while not ctx.stopping.is_set():
        with ctx.store.write(durable=False) as db:
            if not health.merge_keywords(db, first=not steps):
                break
        steps += 1
    return steps
