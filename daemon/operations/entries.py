"""Finding and reading entries."""

from daemon.app import App
from daemon.arguments import entry_key, scope_ids
from daemon.dispatch import operation
from echokeep.api.entries import Entries
from echokeep.api.search import ListEntries, Results, Search, Show, Shown
from echokeep.features.deliveries import sql as deliveries
from echokeep.features.guards.making import guard_of
from echokeep.memory.moves import moved_to
from echokeep.memory.sweeps import record_access
from echokeep.search import search as searching
from echokeep.search.completion import completed
from echokeep.search.query import Query
from echokeep.search.results import results_of
from echokeep.store import audit, links, queue, triggers, vectors, views
from echokeep.store.projects import GLOBAL, registered
from echokeep.store.views import Filter
from jobs.registry import background_kinds


def _everywhere(app: App) -> list[int]:
    """For a person only: no MCP tool offers this scope."""
    if not app.running:
        app.catch_up()
    with app.store.read() as db:
        return [GLOBAL, *(project.id for project in registered(db))]


@operation()
def search(app: App, request: Search) -> Results:
    project_ids = _everywhere(app) if request.scope == "everywhere" else scope_ids(app, request.project, request.scope)
    which = Filter(
        project_ids,
        tier=request.tier,
        kind=request.kind,
        role=request.role,
        category=request.category,
        domain=request.domain,
        since=request.since,
        until=request.until,
    )
    with app.store.read() as db:
        changes = queue.backlog(db, project_ids, without=background_kinds())
        text = completed(db, request.query, which) if request.unfinished else request.query
    query = Query(
        text,
        which,
        request.limit,
        request.offset,
        request.archived,
        context_files=request.context_files,
        rerank=request.rerank,
    )
    found = searching.search(app, query)
    # A day with a search ages the entries that it did not find, and no work was done in the other projects.
    if request.record and request.scope != "everywhere":
        searching.record(app, query, found)
    with app.store.read() as db:
        embeddable = app.settings.embeddings.enabled and not app.embedder.error
        embeddings = vectors.backlog(db, project_ids) if embeddable and (app.running or not found.keywords_only) else 0
    left_out = found.archived_matches
    unregistered = request.scope == "all" and len(project_ids) == 1
    moved = moved_to(app, request.project) if unregistered else None
    notices = {
        "This folder is in no registered project, so only the global echoes were searched.": unregistered,
        moved.advice if moved else "": moved,
        f"Keywords only: {found.keywords_only}.": found.keywords_only,
        f"{'Partly' if found.reranked else 'Not'} reranked: {found.not_reranked}.": found.not_reranked,
        f"Indexing is behind by {changes} changed file(s).": changes,
        f"{embeddings} entries are not embedded yet, and are found by keywords only.": embeddings,
        f"{left_out} archival match(es) left out; ask for archived entries to see them.": left_out,
    }
    return Results(
        results_of(found, explain=request.explain),
        found.total,
        found.archived_matches,
        changes + embeddings,
        "keyword" if found.keywords_only else "hybrid",
        [notice for notice, applies in notices.items() if applies],
        found.reranked,
    )


@operation()
def list_entries(app: App, request: ListEntries) -> Entries:
    which = Filter(
        scope_ids(app, request.project, request.scope), layer=request.layer, tier=request.tier, role=request.role
    )
    with app.store.read() as db:
        entries = views.load(db, views.select(db, which)).values()
    return Entries(sorted(entries, key=lambda entry: (entry.path or "", entry.line or 0)))


@operation()
def show(app: App, request: Show) -> Shown:
    key = entry_key(app, request.project, request.id, request.scope)
    if request.record:
        app.store.write_soon(lambda db: record_access(app, db, [key.pk]))
    project_ids = scope_ids(app, request.project, "all")
    with app.store.read() as db:
        entry = views.load(db, [key.pk])[key.pk]
        return Shown(
            **vars(entry),
            links=links.of(db, key.pk, project_ids),
            history=audit.history(db, key.id),
            deliveries=deliveries.counts_of(db, key.pk),
            triggers=list(map(str, triggers.stated(db, [key.pk])[key.pk])),
            guard=guard_of(db, key),
        )
