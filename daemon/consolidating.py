"""Consolidating for someone who is waiting for the answer."""

from collections.abc import Sequence

from daemon.app import App
from echokeep.services.consolidation.consolidate import consolidate
from echokeep.store import comparing

_WORTH_WAITING_FOR = 300


def bring_up_to_date(app: App, project_ids: Sequence[int]) -> int:
    """Compare what is new in these projects, unless it is much and the daemon will. Returns how many are left."""
    with app.store.read() as db:
        total = comparing.backlog(db, project_ids)
    if total > _WORTH_WAITING_FOR and app.running and app.settings.schedule.consolidate_seconds:
        return total
    consolidate(app, project_ids, progress=lambda done: app.progress("Comparing", done, max(total, done)))
    return 0


def bring_up_to_date_if_quick(app: App, project_ids: Sequence[int]) -> bool:
    """For a page, which must not wait even if no daemon runs. False if there was too much to compare."""
    with app.store.read() as db:
        some = comparing.waiting(db, project_ids, only_embedded=False, after=0, limit=_WORTH_WAITING_FOR + 1)
    return len(some) <= _WORTH_WAITING_FOR and not bring_up_to_date(app, project_ids)
