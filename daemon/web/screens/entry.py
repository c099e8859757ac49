"""One entry, and the decisions about it."""

from typing import Literal

from starlette.responses import Response

from daemon.client import send
from daemon.web import verdicts
from daemon.web.outcomes import Outcome
from daemon.web.visit import Visit, action, screen
from echokeep.api.deliveries import ListDeliveries
from echokeep.api.search import Show, Shown
from echokeep.api.triggers import ChangeTriggers, GuardMode, SetGuard
from echokeep.api.verdicts import Forget, PreviewVerdict, UndoVerdict
from echokeep.model.kept import is_saved_source

_LATEST_DELIVERIES = 5
_GUARDS: dict[GuardMode | Literal["off"], str] = {
    "once": "It is a guard now, and stops the first attempt in each session.",
    "always": "It is a guard now, and stops every attempt.",
    "off": "It is no guard now.",
}


def shown_entry(visit: Visit) -> Shown:
    return send(Show(project=visit.folder, id=visit["id"], record=False))


def entry(visit: Visit) -> Response:
    shown = shown_entry(visit)
    return visit.show(
        "entry.html",
        entry=shown,
        editable=is_saved_source(shown.source) and shown.line,
        triggers=send(ChangeTriggers(project=visit.folder, id=shown.id)),
        deliveries=send(ListDeliveries(project=visit.folder, entry=shown.id, limit=_LATEST_DELIVERIES)).deliveries,
    )


def confirm(visit: Visit) -> Response:
    """Shows what ruling an entry out would touch."""
    verdict = visit.choice("verdict", ("rejected", "deprecated", "forget"))
    preview = PreviewVerdict(
        project=visit.folder, id=visit["id"], action="forget" if verdict == "forget" else "rule out"
    )
    return visit.show("confirm.html", verdict=verdict, touched=send(preview))


def judge(visit: Visit) -> Response:
    shown = shown_entry(visit)
    verdicts.require_unchanged([shown], visit["seen"])
    page = visit.url("entries", shown.id)
    if visit["verdict"] == "undo":
        send(UndoVerdict(project=visit.folder, id=shown.id, confirmed_by="page"))
        return visit.go(Outcome("The verdict is taken back."), page)
    if visit["verdict"] == "forget":
        return _forget(visit, shown)
    outcome = verdicts.give(visit.folder, shown, visit.choice("verdict", verdicts.KINDS), visit["reason"])
    outcome.origin = page
    return visit.go(outcome, page)


def _forget(visit: Visit, shown: Shown) -> Response:
    forgotten = send(Forget(project=visit.folder, id=shown.id, confirmed_by="page"))
    notes = [f"`{visit.short(path)}` still holds it." for path in (*forgotten.files, *forgotten.backups)]
    notes.append("Git history and exports may hold it too.")
    if not forgotten.erased:
        notes.append("Another program is reading the store; the last traces go at the next recovery job.")
    # Earlier outcomes may quote its title.
    visit.outcomes.clear()
    return visit.go(Outcome("Erased from the store. It will not be indexed again.", notes), visit.url("memory"))


def change_triggers(visit: Visit) -> Response:
    request = ChangeTriggers(project=visit.folder, id=visit["id"], by_person=True)
    if visit["remove"]:
        request.remove, done = (visit["remove"],), "The trigger is removed."
    elif visit["restore"]:
        request.restore, done = (visit["restore"],), "The trigger fires again."
    else:
        request.add, done = (f"{visit['kind']}:{visit['pattern']}",), "The trigger is added."
    send(request)
    return visit.go(Outcome(done))


def set_guard(visit: Visit) -> Response:
    mode = visit.choice("mode", tuple(_GUARDS))
    send(SetGuard(project=visit.folder, id=visit["id"], mode=mode, confirmed_by="page", version=visit["version"]))
    return visit.go(Outcome(_GUARDS[mode]))


ROUTES = (
    screen("/p/{project}/entries/{id}", entry),
    screen("/p/{project}/entries/{id}/confirm", confirm),
    action("/p/{project}/entries/{id}/verdict", judge),
    action("/p/{project}/entries/{id}/triggers", change_triggers),
    action("/p/{project}/entries/{id}/guard", set_guard),
)
