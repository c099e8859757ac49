"""Entries whose code has changed."""

from daemon.app import App
from daemon.arguments import entry_key
from daemon.dispatch import operation
from echokeep.api.code import ConfirmStale, ListStale, Stale
from echokeep.api.entries import Entry
from echokeep.features.codegraph import repository, staleness
from echokeep.features.codegraph.sql import cited
from echokeep.memory import projects
from echokeep.model.propose import clean
from echokeep.store import views


@operation()
def list_stale(app: App, request: ListStale) -> Stale:
    found = projects.require(app, request.project)
    if projects.is_available(found):
        staleness.check(app, found)
        staleness.recheck_rules(app, found)
    with app.store.read() as db:
        entries = list(views.load(db, cited.stale(db, found.id)).values())
    in_git = repository.head_stamp(found.path)
    return Stale(entries, [] if in_git else ["This project is not in a git repository, so nothing is checked."])


@operation()
def confirm(app: App, request: ConfirmStale) -> Entry:
    key = entry_key(app, request.project, request.id, "project")
    staleness.confirm(app, projects.require(app, request.project), key.pk, actor=clean(request.actor))
    with app.store.read() as db:
        return views.load(db, [key.pk])[key.pk]
