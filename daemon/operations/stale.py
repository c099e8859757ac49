"""Entries whose code has changed."""

from dataclasses import dataclass

from daemon.app import App
from daemon.arguments import entry_key
from daemon.dispatch import operation
from echokeep.api.entries import Entry
from echokeep.features.codegraph import repository, staleness
from echokeep.features.codegraph.sql import cited
from echokeep.memory import projects
from echokeep.model.propose import clean
from echokeep.store import views


@dataclass
class Stale:
    entries: list[Entry]
    notices: list[str]


@operation("stale.list")
def list_stale(app: App, *, project: str) -> Stale:
    found = projects.require(app, project)
    if projects.is_available(found):
        staleness.check(app, found)
    with app.store.read() as db:
        entries = list(views.load(db, cited.stale(db, found.id)).values())
    in_git = repository.head_stamp(found.path)
    return Stale(entries, [] if in_git else ["This project is not in a git repository, so nothing is checked."])


@operation("stale.confirm")
def confirm(app: App, *, project: str, id: str, actor: str) -> Entry:
    key = entry_key(app, project, id, "project")
    staleness.confirm(app, projects.require(app, project), key.pk, actor=clean(actor))
    with app.store.read() as db:
        return views.load(db, [key.pk])[key.pk]
