"""Looking around an entry: its neighbours, its time, and why it stands and ranks as it does."""

from dataclasses import dataclass

from daemon.app import App
from daemon.arguments import entry_key, scope_ids
from daemon.dispatch import operation
from daemon.operations.entries import Entries, Result
from daemon.operations.saving import nearest_to
from echokeep.api.entries import Entry, Layer, Link, Scope
from echokeep.api.fields import Count, Since, Until
from echokeep.api.search import Score
from echokeep.memory.sweeps import judge
from echokeep.model.ageing import Rule
from echokeep.search.ranking import Floor
from echokeep.search.search import Query, search
from echokeep.store import ageing, audit, links, views
from echokeep.store.views import Filter

_RANKS_EXAMINED = 200


@dataclass
class Related:
    id: str
    links: list[Link]
    nearest: list[Result]


@operation("related")
def related(app: App, *, project: str, id: str, limit: Count = 5) -> Related:
    key, project_ids = entry_key(app, project, id), scope_ids(app, project, "all")
    with app.store.read() as db:
        entry = views.load(db, [key.pk])[key.pk]
    nearest = nearest_to(app, key, entry, limit)
    with app.store.read() as db:
        return Related(key.id, links.of(db, key.pk, project_ids), nearest)


@operation("timeline")
def timeline(
    app: App,
    *,
    project: str,
    id: str | None = None,
    since: Since | None = None,
    until: Until | None = None,
    limit: Count = 20,
    scope: Scope = "project",
) -> Entries:
    anchor = entry_key(app, project, id, scope).pk if id else None
    which = Filter(scope_ids(app, project, scope), since=since, until=until)
    with app.store.read() as db:
        return Entries(list(views.load(db, views.around(db, which, anchor, limit)).values()))


@dataclass
class Explanation:
    entry: Entry
    due_layer: Layer
    rule: Rule
    idle_days: int
    history: list[audit.Event]
    rank: int | None = None
    score: Score | None = None
    verdict: str | None = None  # on the query, in words


@operation("debug")
def debug(app: App, *, project: str, id: str, query: str | None = None) -> Explanation:
    key, which = entry_key(app, project, id), Filter(scope_ids(app, project, "all"))
    with app.store.read() as db:
        entry = views.load(db, [key.pk])[key.pk]
        [(_, due)] = judge(app, db, ageing.facts(db, [key.pk]))
        reply = Explanation(entry, due.layer, due.rule, due.idle_days, audit.history(db, key.id))
    if not query:
        return reply
    everything = search(app, Query(query, which, limit=_RANKS_EXAMINED, archived=True, floor=Floor(0, 0)))
    reply.score = next((hit.score for hit in everything.hits if hit.hash == key.hash), None)
    shown = [hit.hash for hit in search(app, Query(query, which, limit=_RANKS_EXAMINED)).hits]
    if entry.state != "active" or entry.layer == "archival":
        reply.verdict = f"left out: it is {entry.layer if entry.state == 'active' else entry.state}"
    elif key.hash in shown:
        reply.rank = shown.index(key.hash) + 1
        reply.verdict = f"result number {reply.rank}"
    else:
        reply.verdict = (
            f"not among the first {_RANKS_EXAMINED}" if len(shown) == _RANKS_EXAMINED else "below the relevance floor"
        )
    return reply
