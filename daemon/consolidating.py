"""Consolidating for someone who is waiting for the answer."""

from collections.abc import Sequence

from daemon.app import App
from echokeep.services.consolidation.consolidate import consolidate
from echokeep.store import comparing

_WORTH_WAITING_FOR = 300


def bring_up_to_date(app: App, project_ids: Sequence[int], *, at_once: bool = False) -> int:
    """Compare what is new in these projects, and return how many entries are left.

    Much is left to the daemon if it will do it, or if the answer is wanted `at_once`.
    """
    with app.store.read() as db:
        total = comparing.backlog(db, project_ids)
    if total > _WORTH_WAITING_FOR and (at_once or (app.running and app.settings.schedule.consolidate_seconds)):
        return total
    consolidate(app, project_ids, progress=lambda done: app.progress("Comparing", done, max(total, done)))
    return 0
