"""Looking around an entry: its neighbours, its time, and why it stands and ranks as it does."""

from daemon.app import App
from daemon.arguments import entry_key, scope_ids
from daemon.dispatch import operation
from echokeep.api.entries import Entries
from echokeep.api.insight import Explain, Explanation, FindRelated, ListByDate, Related
from echokeep.memory.sweeps import judge
from echokeep.search.query import Query
from echokeep.search.ranking import Floor
from echokeep.search.results import nearest_to
from echokeep.search.search import search
from echokeep.store import ageing, audit, links, views
from echokeep.store.views import Filter

_RANKS_EXAMINED = 200


@operation()
def related(app: App, request: FindRelated) -> Related:
    key, project_ids = entry_key(app, request.project, request.id), scope_ids(app, request.project, "all")
    with app.store.read() as db:
        entry = views.load(db, [key.pk])[key.pk]
    nearest = nearest_to(app, key, entry, request.limit)
    with app.store.read() as db:
        return Related(key.id, links.of(db, key.pk, project_ids), nearest)


@operation()
def timeline(app: App, request: ListByDate) -> Entries:
    anchor = entry_key(app, request.project, request.id, request.scope).pk if request.id else None
    which = Filter(scope_ids(app, request.project, request.scope), since=request.since, until=request.until)
    with app.store.read() as db:
        return Entries(list(views.load(db, views.around(db, which, anchor, request.limit)).values()))


@operation()
def debug(app: App, request: Explain) -> Explanation:
    key, which = entry_key(app, request.project, request.id), Filter(scope_ids(app, request.project, "all"))
    with app.store.read() as db:
        entry = views.load(db, [key.pk])[key.pk]
        [(_, due)] = judge(app, db, ageing.facts(db, [key.pk]))
        reply = Explanation(entry, due.layer, due.rule, due.idle_days, audit.history(db, key.id))
    if not request.query:
        return reply
    everything = search(app, Query(request.query, which, limit=_RANKS_EXAMINED, archived=True, floor=Floor(0, 0)))
    found = search(app, Query(request.query, which, limit=_RANKS_EXAMINED, rerank=True))
    reply.score = next((hit.score for hit in (*found.hits, *everything.hits) if hit.hash == key.hash), None)
    shown = [hit.hash for hit in found.hits]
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
