"""What Rune's `echo_*` tools need beyond search."""

import time
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from uuid import uuid4

from daemon.app import App
from daemon.arguments import entry_key, scope_ids
from daemon.dispatch import operation
from echokeep.api.entries import Entries, Scope
from echokeep.api.rune import Access, CountEchoes, Counts, GroupEchoes, Grouped, ReindexEchoes, Reindexed
from echokeep.base.errors import EchokeepError, usage_error
from echokeep.memory.sweeps import record_access
from echokeep.model.propose import clean
from echokeep.store import files, links, views
from echokeep.store.views import Filter, Key


def _known(app: App, project: str, ids: list[str], scope: Scope) -> list[Key]:
    """Rune's tools pass over ids that they do not know."""
    scope_ids(app, project, scope)
    keys = []
    for entry_id in ids:
        with suppress(EchokeepError):
            keys.append(entry_key(app, project, entry_id, scope))
    return list(dict.fromkeys(keys))


@operation()
def access(app: App, request: Access) -> Entries:
    pks = [key.pk for key in _known(app, request.project, request.ids, request.scope)]
    with app.store.read() as db:
        active = {pk: entry for pk, entry in views.load(db, pks).items() if entry.state == "active"}
    app.store.write_soon(lambda db: record_access(app, db, list(active)))
    return Entries(list(active.values()))


@operation()
def counts(app: App, request: CountEchoes) -> Counts:
    which = Filter(scope_ids(app, request.project, request.scope))
    with app.store.read() as db:
        tiers, roles, categories = (views.count_by(db, which, column) for column in ("tier", "role", "category"))
        archived = sum(views.count_by(db, replace(which, layer="archival"), "layer").values())
        return Counts(
            sum(tiers.values()), tiers, roles, categories, archived, files.last_read(db, which.project_ids[0])
        )


@operation(catch_up=False)
def reindex(app: App, request: ReindexEchoes) -> Reindexed:
    started = time.monotonic()
    app.catch_up(scope_ids(app, request.project, request.scope))
    found = counts(app, CountEchoes(project=request.project, scope=request.scope))
    elapsed = round((time.monotonic() - started) * 1000)
    return Reindexed(found.total_entries, elapsed, list(found.by_role))


@operation()
def group(app: App, request: GroupEchoes) -> Grouped:
    """A group is a chain of `related` links that carry its name."""
    keys, project_ids = _known(app, request.project, request.ids, "all"), scope_ids(app, request.project, "all")
    if not keys:
        raise usage_error("none of these ids is known", fix="Take the ids from a search.")
    name = clean(request.group_id or uuid4().hex[:16], limit=200)
    with app.store.write() as db:
        members = links.group_members(db, f"group:{name}", project_ids)
        for one, other in pairwise([*members[-1:], *(key.pk for key in keys if key.pk not in members)]):
            links.remove(db, max(one, other), min(one, other), "related")
            links.add(db, max(one, other), min(one, other), "related", made_by=f"group:{name}", at=app.instant())
    return Grouped(name, len(keys), [key.id for key in keys])
