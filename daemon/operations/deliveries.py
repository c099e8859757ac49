"""The record of deliveries, feedback on it, and trying a moment out."""

from daemon.app import App
from daemon.arguments import entry_key
from daemon.dispatch import operation
from echokeep.api.deliveries import (
    Deliveries,
    Explained,
    GiveFeedback,
    ListDeliveries,
    ListSessions,
    Marked,
    Sessions,
    TryMoment,
)
from echokeep.features.deliveries import feedback, sql
from echokeep.memory import projects
from echokeep.memory.verdicts import person_at
from echokeep.services.delivery.explaining import explain


@operation()
def deliveries(app: App, request: ListDeliveries) -> Deliveries:
    project = projects.require(app, request.project)
    entry = entry_key(app, request.project, request.entry).pk if request.entry else None
    with app.store.read() as db:
        found = sql.newest(
            db, project.id, session=request.session, entry=entry, before=request.before, limit=request.limit + 1
        )
    return Deliveries(found[: request.limit][::-1], len(found) > request.limit)


@operation()
def sessions(app: App, request: ListSessions) -> Sessions:
    project = projects.require(app, request.project)
    with app.store.read() as db:
        found = sql.sessions(db, project.id)
    return Sessions(found[request.offset :][: request.limit], len(found))


@operation()
def give_feedback(app: App, request: GiveFeedback) -> Marked:
    project, key = projects.require(app, request.project), entry_key(app, request.project, request.id)
    return feedback.give(app, project.id, key, request, by=person_at(request.project) if request.by_person else "agent")


@operation()
def why(app: App, request: TryMoment) -> Explained:
    return explain(app, projects.require(app, request.project), request)
