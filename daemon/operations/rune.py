"""What Rune's `echo_*` tools need beyond search."""

import time
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Annotated
from uuid import uuid4

from pydantic import Field

from daemon.app import App
from daemon.arguments import entry_key, scope_ids
from daemon.dispatch import operation
from daemon.operations.entries import Entries
from echokeep.api.entries import Scope
from echokeep.base.errors import EchokeepError, usage_error
from echokeep.memory.sweeps import record_access
from echokeep.model.propose import clean
from echokeep.store import files, links, views
from echokeep.store.views import Filter, Key

Ids = Annotated[list[str], Field(max_length=200)]


def _known(app: App, project: str, ids: list[str], scope: Scope) -> list[Key]:
    """Rune's tools pass over ids that they do not know."""
    scope_ids(app, project, scope)
    keys = []
    for entry_id in ids:
        with suppress(EchokeepError):
            keys.append(entry_key(app, project, entry_id, scope))
    return list(dict.fromkeys(keys))


@operation("access")
def access(app: App, *, project: str, ids: Ids, scope: Scope = "project") -> Entries:
    """Count a use of those of the entries that are active, and return them."""
    pks = [key.pk for key in _known(app, project, ids, scope)]
    with app.store.read() as db:
        active = {pk: entry for pk, entry in views.load(db, pks).items() if entry.state == "active"}
    app.store.write_soon(lambda db: record_access(app, db, list(active)))
    return Entries(list(active.values()))


@dataclass
class Counts:
    total_entries: int
    by_layer: dict[str, int]  # Rune's layer is our tier
    by_role: dict[str, int]
    by_category: dict[str, int]
    archived_count: int
    last_indexed: str | None


@operation("echo.stats")
def counts(app: App, *, project: str, scope: Scope) -> Counts:
    which = Filter(scope_ids(app, project, scope))
    with app.store.read() as db:
        tiers, roles, categories = (views.count_by(db, which, column) for column in ("tier", "role", "category"))
        archived = sum(views.count_by(db, replace(which, layer="archival"), "layer").values())
        return Counts(
            sum(tiers.values()), tiers, roles, categories, archived, files.last_read(db, which.project_ids[0])
        )


@operation("echo.reindex", catch_up=False)
def reindex(app: App, *, project: str, scope: Scope) -> dict[str, object]:
    started = time.monotonic()
    app.catch_up(scope_ids(app, project, scope))
    found = counts(app, project=project, scope=scope)
    elapsed = round((time.monotonic() - started) * 1000)
    return {"entries_indexed": found.total_entries, "time_ms": elapsed, "roles": list(found.by_role)}


@operation("echo.group")
def group(app: App, *, project: str, ids: Ids, group_id: str | None = None) -> dict[str, object]:
    """A group is a chain of `related` links that carry its name."""
    keys, project_ids = _known(app, project, ids, "all"), scope_ids(app, project, "all")
    if not keys:
        raise usage_error("none of these ids is known", fix="Take the ids from a search.")
    name = clean(group_id or uuid4().hex[:16], limit=200)
    with app.store.write() as db:
        members = links.group_members(db, f"group:{name}", project_ids)
        for one, other in pairwise([*members[-1:], *(key.pk for key in keys if key.pk not in members)]):
            links.remove(db, max(one, other), min(one, other), "related")
            links.add(db, max(one, other), min(one, other), "related", made_by=f"group:{name}", at=app.instant())
    return {"group_id": name, "memberships": len(keys), "entry_ids": [key.id for key in keys]}
