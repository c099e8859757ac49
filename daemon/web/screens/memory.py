"""Finding entries, listing the guards, and trying a moment out."""

from collections.abc import Sequence
from typing import cast, get_args

from starlette.responses import Response

from daemon.client import send
from daemon.web.visit import Visit, screen
from echokeep.api.browsing import Browse
from echokeep.api.deliveries import TryMoment
from echokeep.api.entries import Entry, Scope, Tier
from echokeep.api.search import Results, Search
from echokeep.api.triggers import ListGuards
from echokeep.base.errors import EchokeepError


def _matching(visit: Visit, *, retired: bool) -> tuple[Sequence[Entry], int, Results | None]:
    """One page of entries, how many there are in all, and the search if there was one."""
    paging, scope = visit.paging(), cast(Scope, visit.choice("scope", get_args(Scope), "all"))
    kind, tier, since = visit["kind"] or None, cast(Tier, visit["tier"]) or None, visit["since"] or None
    browse = Browse(
        project=visit.folder,
        scope=scope,
        kind=kind,
        tier=tier,
        since=since,
        archived=bool(visit["archived"]),
        limit=paging.size,
        offset=paging.offset,
    )
    if visit["q"].strip() and not retired:
        # Looking is not using: it must not keep an entry from ageing. Reranking is too slow for every keystroke.
        closely = bool(visit["closely"])
        found = send(Search(**vars(browse), query=visit["q"], record=False, unfinished=True, rerank=closely))
        return found.results, found.total, found
    page = send(Browse(**vars(browse), retired=retired))
    return page.entries, page.total, None


def _listing(visit: Visit, *, retired: bool) -> Response:
    problem = None
    try:
        entries, total, search = _matching(visit, retired=retired)
    except EchokeepError as error:
        # The search box stays, so that a query can be put right.
        entries, total, search, problem = [], 0, None, error
    return visit.show("memory.html", entries=entries, total=total, search=search, problem=problem, retired=retired)


def guards(visit: Visit) -> Response:
    return visit.show("guards.html", guards=send(ListGuards(project=visit.folder)).guards)


def try_moment(visit: Visit) -> Response:
    kind, explained, problem = visit.choice("kind", ("command", "path", "error", "prompt"), "command"), None, None
    request = TryMoment(project=visit.folder)
    setattr(request, kind, visit["q"])
    try:
        explained = send(request) if visit["q"].strip() else None
    except EchokeepError as error:
        problem = error
    return visit.show("try.html", explained=explained, problem=problem)


ROUTES = (
    screen("/p/{project}/memory", lambda visit: _listing(visit, retired=False)),
    screen("/p/{project}/memory/retired", lambda visit: _listing(visit, retired=True)),
    screen("/p/{project}/memory/guards", guards),
    screen("/p/{project}/memory/try", try_moment),
)
