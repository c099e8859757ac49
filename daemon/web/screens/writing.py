"""Saving an entry, and editing one. A form that is refused comes back with what was typed."""

from typing import cast

from starlette.responses import Response

from daemon.client import send
from daemon.web import verdicts
from daemon.web.outcomes import Outcome
from daemon.web.screens.entry import shown_entry
from daemon.web.visit import Visit, action, failure, screen
from echokeep.api.editing import Edit
from echokeep.api.entries import Tier
from echokeep.api.saving import Save, Saved
from echokeep.base.errors import EchokeepError


def _form(visit: Visit, refusal: Outcome | None = None) -> Response:
    entry = shown_entry(visit) if visit["id"] else None
    title, content = (entry.title, entry.content) if entry and not refusal else (visit["title"], visit["content"])
    status = 400 if refusal else 200
    return visit.show("write.html", status=status, entry=entry, title=title, content=content, outcome=refusal)


def _remarks(saved: Saved) -> list[str]:
    return [
        *(f"Changed in the {change.field}, line {change.line}: {change.what}" for change in saved.changes),
        *(
            f"It {'repeats' if other.kind == 'repeat' else 'seems to reverse'} “{other.title}”. Decide that in Review."
            for other in saved.noticed
        ),
    ]


def save(visit: Visit) -> Response:
    request = Save(
        project=visit.folder,
        content=visit["content"],
        title=visit["title"].strip() or None,
        tier=cast(Tier, visit["tier"] or Save.tier),  # the daemon checks it
        when=(f"{visit['kind']}:{visit['pattern']}",) if visit["pattern"].strip() else (),
        until=visit["until"] or None,
        supersedes=visit["supersedes"] or None,
        scope="global" if visit["place"] == "global" else "project",
        personal=visit["place"] == "personal",
        origin="human",
    )
    try:
        saved = send(request)
    except EchokeepError as error:
        return _form(visit, failure(error))
    if not saved.entry:
        reasons = [f"The reason given: {saved.reason}"] if saved.reason else []
        return _form(visit, Outcome(f"Not saved: this text was {saved.status}.", reasons, failed=True))
    outcome = Outcome("Saved." if saved.status == "saved" else "This was saved already.", _remarks(saved))
    return visit.go(outcome, visit.url("entries", saved.entry.id))


def edit(visit: Visit) -> Response:
    entry = shown_entry(visit)
    # A title that is left alone may go on following the text.
    title = None if visit["title"] == entry.title else visit["title"]
    try:
        verdicts.require_unchanged([entry], visit["seen"])
        edited = send(
            Edit(project=visit.folder, id=entry.id, content=visit["content"], title=title, seen=entry.content)
        )
    except EchokeepError as error:
        return _form(visit, failure(error))
    return visit.go(Outcome("Saved." if edited.changed else "Nothing was changed."), visit.url("entries", entry.id))


ROUTES = (
    screen("/p/{project}/memory/new", _form),
    action("/p/{project}/memory/new", save),
    screen("/p/{project}/entries/{id}/edit", _form),
    action("/p/{project}/entries/{id}/edit", edit),
)
