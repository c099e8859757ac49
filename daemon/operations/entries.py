"""Finding and reading entries."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from daemon.app import App
from daemon.arguments import entry_key, scope_ids
from daemon.dispatch import operation
from echokeep.api.entries import Entry, Link, Scope
from echokeep.api.fields import AnyCaseLayer, AnyCaseTier, Count, Since, Until
from echokeep.api.search import Score
from echokeep.memory.sweeps import record_access
from echokeep.search import search as searching
from echokeep.store import audit, links, queue, vectors, views
from echokeep.store.views import Filter


@dataclass(kw_only=True)
class Result(Entry):
    score: float
    snippet: str
    explain: Score | None


@dataclass
class SearchReply:
    results: list[Result]
    total: int
    archived_matches: int
    pending: int
    mode: Literal["hybrid", "keyword"]
    notices: list[str]


def results_of(found: searching.Found, *, explain: bool = False) -> list[Result]:
    return [
        Result(
            **vars(hit.entry),
            score=round(hit.score.total, 6),
            snippet=hit.snippet,
            explain=hit.score if explain else None,
        )
        for hit in found.hits
    ]


@operation("search")
def search(
    app: App,
    *,
    project: str,
    query: str,
    scope: Scope = "project",
    limit: Count = 10,
    offset: Annotated[int, Field(ge=0, le=10**9)] = 0,
    archived: bool = False,
    since: Since | None = None,
    until: Until | None = None,
    tier: AnyCaseTier | None = None,
    role: str | None = None,
    category: str | None = None,
    domain: str | None = None,
    context_files: tuple[str, ...] = (),
    record: bool = True,
    explain: bool = False,
) -> SearchReply:
    project_ids = scope_ids(app, project, scope)
    which = Filter(project_ids, tier=tier, role=role, category=category, domain=domain, since=since, until=until)
    request = searching.Query(query, which, limit, offset, archived, context_files=context_files)
    with app.store.read() as db:
        changes = queue.backlog(db, project_ids)
    found = searching.search(app, request)
    if record:
        searching.record(app, request, found)
    with app.store.read() as db:
        embeddable = app.settings.embeddings.enabled and not app.embedder.error
        embeddings = vectors.backlog(db, project_ids) if embeddable and (app.running or not found.keywords_only) else 0
    left_out = found.archived_matches
    unregistered = scope == "all" and len(project_ids) == 1
    notices = {
        "This folder is in no registered project, so only the global echoes were searched.": unregistered,
        f"Keywords only: {found.keywords_only}.": found.keywords_only,
        f"Indexing is behind by {changes} changed file(s).": changes,
        f"{embeddings} entries are not embedded yet, and are found by keywords only.": embeddings,
        f"{left_out} archival match(es) left out; ask for archived entries to see them.": left_out,
    }
    return SearchReply(
        results_of(found, explain=explain),
        found.total,
        found.archived_matches,
        changes + embeddings,
        "keyword" if found.keywords_only else "hybrid",
        [notice for notice, applies in notices.items() if applies],
    )


@dataclass
class Entries:
    entries: list[Entry]


@operation("list")
def list_entries(
    app: App,
    *,
    project: str,
    scope: Scope = "project",
    layer: AnyCaseLayer | None = None,
    tier: AnyCaseTier | None = None,
    role: str | None = None,
) -> Entries:
    which = Filter(scope_ids(app, project, scope), layer=layer, tier=tier, role=role)
    with app.store.read() as db:
        entries = views.load(db, views.select(db, which)).values()
    return Entries(sorted(entries, key=lambda entry: (entry.path or "", entry.line or 0)))


@dataclass(kw_only=True)
class Shown(Entry):
    links: list[Link]
    history: list[audit.Event]


@operation("show")
def show(app: App, *, project: str, id: str, scope: Scope = "all", record: bool = True) -> Shown:
    key = entry_key(app, project, id, scope)
    if record:
        app.store.write_soon(lambda db: record_access(app, db, [key.pk]))
    project_ids = scope_ids(app, project, "all")
    with app.store.read() as db:
        entry = views.load(db, [key.pk])[key.pk]
        return Shown(**vars(entry), links=links.of(db, key.pk, project_ids), history=audit.history(db, key.id))
