"""Looking into the observation queue."""

from daemon.app import App
from daemon.dispatch import operation
from echokeep.api.queue import ListQueue, Queue, Retried, Retry
from echokeep.base.errors import usage_error
from echokeep.store import queue


@operation(catch_up=False)
def list_queue(app: App, request: ListQueue) -> Queue:
    with app.store.read() as db:
        rows = queue.observations(db, "pending", "claimed", "dead", "confirmed" if request.confirmed else "dead")
        return Queue(rows, queue.counts(db))


@operation(catch_up=False)
def retry(app: App, request: Retry) -> Retried:
    """Try dead letters again: those named, or all."""
    with app.store.read() as db:
        dead = [row for row in queue.observations(db, "dead") if not request.ids or row.id in request.ids]
    if unknown := set(request.ids) - {row.id for row in dead}:
        raise usage_error(f"{min(unknown)} is not a dead observation", fix="See `echokeep queue list`.")
    queue.revive(app.store, [row.id for row in dead], now=app.clock().timestamp())
    hints = {row.hint for row in dead}
    app.worker.drain(lambda row: row.hint in hints, app.progress)
    return Retried(len(dead), list_queue(app, ListQueue()).queue)
