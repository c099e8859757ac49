"""Stated triggers and guards."""

from daemon.app import App
from daemon.arguments import entry_key, scope_ids
from daemon.dispatch import operation
from echokeep.api.triggers import ChangeTriggers, Guards, ListGuards, RequestGuard, SetGuard, Triggers
from echokeep.api.verdicts import Requested
from echokeep.features.guards import checking, making
from echokeep.memory.verdicts import person_at
from echokeep.services import stating
from echokeep.services.suggestion_kinds.guard import request_guard


@operation()
def change_triggers(app: App, request: ChangeTriggers) -> Triggers:
    by = person_at(request.project) if request.by_person else "agent"
    return stating.change(app, entry_key(app, request.project, request.id), request, by=by)


@operation()
def set_guard(app: App, request: SetGuard) -> Triggers:
    key, person = entry_key(app, request.project, request.id), person_at(request.project)
    making.set_guard(app, key, request.mode, person=person, confirmed_by=request.confirmed_by, seen=request.version)
    with app.store.read() as db:
        return stating.listed(db, key)


@operation()
def ask_for_guard(app: App, request: RequestGuard) -> Requested:
    key = entry_key(app, request.project, request.id)
    request_guard(app, key, request.mode, request.reason)
    return Requested(key.id, requested=True)


@operation()
def guards(app: App, request: ListGuards) -> Guards:
    project_ids = scope_ids(app, request.project, "all")
    with app.store.read() as db:
        return Guards([each.guard for each in checking.load(db.raw, project_ids)])
