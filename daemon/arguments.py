"""Look-ups that operations share."""

from daemon.app import App
from echokeep.api.entries import Scope
from echokeep.base.errors import EchokeepError, usage_error
from echokeep.memory import projects
from echokeep.store import views
from echokeep.store.projects import GLOBAL
from echokeep.store.views import Key


def scope_ids(app: App, project: str, scope: Scope) -> list[int]:
    """The projects that a read may see. `all` is this project and the global scope, never another project."""
    if scope == "project":
        return [projects.require(app, project).id]
    found = projects.find(app, project) if scope == "all" else None
    return [found.id, GLOBAL] if found else [GLOBAL]


def entry_key(app: App, project: str, entry_id: str, scope: Scope = "all") -> Key:
    """The entry in scope with this id, or with an id that starts so."""
    prefix, project_ids = entry_id.strip().lower(), scope_ids(app, project, scope)
    with app.store.read() as db:
        keys = views.by_id_prefix(db, prefix, project_ids) if len(prefix) >= 4 and prefix.isalnum() else []
    if len(keys) > 1:
        raise usage_error(f"more than one id starts with {prefix}", fix="Give more of it.")
    if not keys:
        raise EchokeepError(
            "ENTRY_UNKNOWN",
            f"no entry has the id {entry_id[:40]!r} in this project or the global scope",
            fix="Find it with `echokeep search`, and run the command in its project.",
        )
    return keys[0]
