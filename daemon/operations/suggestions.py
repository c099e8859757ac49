"""Suggestions, and a person's decisions about them."""

from daemon.app import App
from daemon.arguments import scope_ids
from daemon.consolidating import bring_up_to_date
from daemon.dispatch import operation
from echokeep.api.suggestions import (
    AcceptSuggestion,
    Decided,
    DismissSuggestion,
    ListSuggestions,
    ShowSuggestion,
    Suggestion,
    Suggestions,
    UndoSuggestion,
)
from echokeep.services import suggestions


def _decider(app: App, request: AcceptSuggestion | DismissSuggestion | UndoSuggestion) -> suggestions.Decider:
    return suggestions.Decider(app, scope_ids(app, request.project, "all"), request.project, request.confirmed_by)


@operation()
def list_suggestions(app: App, request: ListSuggestions) -> Suggestions:
    project_ids = scope_ids(app, request.project, "all")
    uncompared = bring_up_to_date(app, project_ids) if request.state == "open" else 0
    found = suggestions.listed(app, project_ids, request.state, limit=request.limit, offset=request.offset)
    return Suggestions(found.suggestions, found.total, uncompared)


@operation()
def show(app: App, request: ShowSuggestion) -> Suggestion:
    project_ids = scope_ids(app, request.project, "all")
    with app.store.read() as db:
        return suggestions.shown(db, suggestions.require(db, project_ids, request.id))


@operation()
def accept(app: App, request: AcceptSuggestion) -> Decided:
    return _decider(app, request).accept(request.id, keep=request.keep, text=request.text)


@operation()
def dismiss(app: App, request: DismissSuggestion) -> Decided:
    return _decider(app, request).dismiss(request.id)


@operation()
def undo(app: App, request: UndoSuggestion) -> Decided:
    return _decider(app, request).undo(request.id)
