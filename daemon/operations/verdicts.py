"""Verdicts, requests for them, links and contradictions."""

from daemon.app import App
from daemon.arguments import entry_key, scope_ids
from daemon.dispatch import operation
from echokeep.api.entries import VerdictKind
from echokeep.api.verdicts import (
    ChangeLink,
    Conflicts,
    DismissRequest,
    Forget,
    Forgotten,
    GiveVerdict,
    Judged,
    Linked,
    ListConflicts,
    ListRequests,
    OpenRequest,
    OpenRequests,
    Pair,
    PreviewVerdict,
    Requested,
    RequestVerdict,
    Touched,
    UndoVerdict,
)
from echokeep.base.errors import usage_error
from echokeep.features.team.conflicts import lost_versions
from echokeep.memory import linking
from echokeep.memory import verdicts as rules
from echokeep.model.propose import clean
from echokeep.store import links, verdicts, views


def _judge(app: App, project: str, entry_id: str, kind: VerdictKind | None, reason: str | None, how: str) -> Judged:
    key = entry_key(app, project, entry_id)
    same = rules.judge(app, key, kind, person=rules.person_at(project), reason=reason, confirmed_by=how)
    with app.store.read() as db:
        return Judged(**vars(views.load(db, [key.pk])[key.pk]), same_text=[other.id for other in same])


@operation()
def preview(app: App, request: PreviewVerdict) -> Touched:
    key = entry_key(app, request.project, request.id)
    with app.store.read() as db:
        reach = rules.extent(db, key, request.action)
        return Touched(list(views.load(db, [key.pk, *(each.pk for each in reach.entries)]).values()), reach.any_title)


@operation()
def give(app: App, request: GiveVerdict) -> Judged:
    if request.kind == "rejected" and not (request.reason or "").strip():
        raise usage_error("a rejection needs a reason", fix="Pass --reason TEXT.")
    return _judge(app, request.project, request.id, request.kind, request.reason, request.confirmed_by)


@operation()
def undo(app: App, request: UndoVerdict) -> Judged:
    return _judge(app, request.project, request.id, None, None, request.confirmed_by)


@operation()
def forget(app: App, request: Forget) -> Forgotten:
    key = entry_key(app, request.project, request.id)
    return rules.forget(app, key, person=rules.person_at(request.project), confirmed_by=request.confirmed_by)


@operation()
def ask_for_verdict(app: App, request: RequestVerdict) -> Requested:
    key = entry_key(app, request.project, request.id)
    with app.store.write() as db:
        verdicts.request(db, key.pk, clean(request.reason), at=app.instant())
    return Requested(key.id, requested=True)


@operation()
def dismiss(app: App, request: DismissRequest) -> Requested:
    key = entry_key(app, request.project, request.id)
    with app.store.write() as db:
        verdicts.close_requests(db, [key.pk])
    return Requested(key.id, requested=False)


@operation()
def link(app: App, request: ChangeLink) -> Linked:
    keys = entry_key(app, request.project, request.source), entry_key(app, request.project, request.target)
    actor = rules.person_at(request.project) if request.by_person else "agent"
    return Linked(
        keys[0].id, request.kind, keys[1].id, linking.link(app, *keys, request.kind, actor=actor, remove=request.remove)
    )


@operation()
def conflicts(app: App, request: ListConflicts) -> Conflicts:
    project_ids = scope_ids(app, request.project, "all")
    with app.store.read() as db:
        pairs = links.open_contradictions(db, project_ids)
        entries = views.load(db, [pk for pair in pairs for pk in pair])
        return Conflicts([Pair(entries[a], entries[b]) for a, b in pairs], lost_versions(db, project_ids))


@operation()
def requests(app: App, request: ListRequests) -> OpenRequests:
    project_ids = scope_ids(app, request.project, "all")
    with app.store.read() as db:
        reasons = verdicts.requests(db, project_ids)
        return OpenRequests(
            [OpenRequest(**vars(entry), reason=reasons[pk]) for pk, entry in views.load(db, list(reasons)).items()]
        )
