"""Changing an entry that echokeep saved."""

from daemon.app import App
from daemon.arguments import entry_key
from daemon.dispatch import operation
from echokeep.api.editing import Edit, Edited
from echokeep.memory.verdicts import person_at
from echokeep.services import editing


@operation()
def edit(app: App, request: Edit) -> Edited:
    key = entry_key(app, request.project, request.id)
    with app.runner.locks["compact"]:
        app.catch_up([key.project_id])
        return editing.edit(app, key, request, person=person_at(request.project))
