"""A new session is told which plans are under way."""

import json
from collections.abc import Iterator

from daemon.app import App
from daemon.notices import Notice, Occasion
from echokeep.features.planning import sql as planning

_NAMED = 3
_TITLE_CHARACTERS = 80


def active_plans(app: App, occasion: Occasion) -> Iterator[Notice]:
    if occasion.hook.event != "session-start" or not app.settings.mcp.planning_tools:
        return
    with app.store.read() as db:
        plans = planning.plans(db, occasion.project.id, "active")
    named = [
        f"{plan.id} {json.dumps(plan.title[:_TITLE_CHARACTERS], ensure_ascii=False)}"
        f" ({plan.steps_finished} of {len(plan.steps)} steps finished)"
        for plan in plans[:_NAMED]
    ]
    if plans:
        more = f", and {len(plans) - _NAMED} more" if len(plans) > _NAMED else ""
        yield Notice("plans", f"Active plans, which the tool plan_get shows: {', '.join(named)}{more}.")


NOTICES = (active_plans,)
