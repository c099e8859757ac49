"""The entries that are in no file."""

from pathlib import Path

from daemon.app import App
from daemon.arguments import entry_key, scope_ids
from daemon.dispatch import operation
from echokeep.api.entries import Entry
from echokeep.api.kept import DropKept, Dropped, Fileless, ListKept, Restored, RestoreKept
from echokeep.memory.verdicts import person_at
from echokeep.services import kept
from echokeep.store.views import Key


@operation()
def list_kept(app: App, request: ListKept) -> Fileless:
    entries = kept.fileless(app, scope_ids(app, request.project, request.scope)).values()
    return Fileless([entry for entry in entries if entry.kept], [entry for entry in entries if not entry.kept])


def _chosen(app: App, request: DropKept | RestoreKept) -> dict[Key, Entry]:
    project_ids = scope_ids(app, request.project, request.scope)
    # Git may have just brought some back.
    app.catch_up(project_ids)
    named = [entry_key(app, request.project, each, request.scope) for each in request.choice.ids]
    return kept.choose(app, project_ids, request.choice, named)


@operation(catch_up=False)
def drop(app: App, request: DropKept) -> Dropped:
    chosen = _chosen(app, request)
    kept.drop(app, chosen, person=person_at(request.project))
    return Dropped([key.id for key in chosen])


@operation(catch_up=False)
def restore(app: App, request: RestoreKept) -> Restored:
    chosen = _chosen(app, request)
    files = kept.restore(app, Path(request.project).resolve(), chosen)
    return Restored([key.id for key in chosen], list(map(str, files)))
