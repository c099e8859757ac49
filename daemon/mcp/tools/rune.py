"""Rune's six tools, with its own arguments and keys. There `layer` is our tier, and `tags` holds the title."""

from typing import Literal, cast

from daemon.mcp.link import Reply, relay, send, served
from daemon.mcp.tool import reading, writing
from echokeep.api.entries import Entry, Scope, Tier
from echokeep.api.rune import Access, CountEchoes, GroupEchoes, ReindexEchoes
from echokeep.api.search import Search

_MOST_RESULTS = 50


def _in_rune_words(entry: Entry) -> Reply:
    same: Reply = {"id": entry.id, "source": entry.source, "role": entry.role, "date": entry.date}
    return same | {"warnings": entry.warnings, "layer": entry.tier, "tags": entry.title, "line_number": entry.line}


def _warned(entry: Entry, text: str) -> str:
    """Rune's agents read the text, and may never look at a key that they do not know."""
    return "".join(f"[{warning}] " for warning in entry.warnings) + text


def echo_search(
    query: str,
    limit: int = 10,
    offset: int = 0,
    layer: str | None = None,
    role: str | None = None,
    category: str | None = None,
    context_files: list[str] | None = None,
    response_format: Literal["json", "markdown"] = "json",
    scope: Scope = "project",
    domain: str | None = None,
) -> Reply:
    """Search the echoes. `limit` is at most 50; `layer` is etched, notes, inscribed, observations or traced."""
    limit, offset = min(max(limit, 1), _MOST_RESULTS), max(offset, 0)
    request = Search(
        project=served.project,
        query=query,
        limit=limit,
        offset=offset,
        context_files=tuple(context_files or ()),
        scope=scope,
        tier=cast(Tier | None, layer or None),  # the daemon checks it
        role=role or None,
        category=category or None,
        domain=domain or None,
    )
    reply = send(request)
    entries = [
        _in_rune_words(result)
        | {
            "content_preview": _warned(result, result.snippet),
            "score": result.score,
            "source_scope": "project" if result.project else "global",
        }
        for result in reply.results
    ]
    page: Reply = {"total_count": reply.total, "count": len(entries), "offset": offset, "limit": limit}
    page |= {"has_more": offset + len(entries) < reply.total, "notices": reply.notices}
    if response_format == "json":
        return {"entries": entries} | page
    blocks = [
        f"### {e['tags']}\n{e['id']} · {e['layer']} · {e['role']} · {e['date']}\n\n> {e['content_preview']}"
        for e in entries
    ]
    return {"text": "\n\n".join([*(blocks or ["No echoes found."]), *reply.notices])} | page


def echo_details(ids: list[str], scope: Scope = "project") -> Reply:
    """The full text of echoes, by the ids that echo_search gave."""
    return {
        "entries": [
            _in_rune_words(entry) | {"full_content": _warned(entry, entry.content), "file_path": entry.path}
            for entry in send(Access(project=served.project, ids=ids, scope=scope)).entries
        ]
    }


def _by_scope(kind: type[CountEchoes | ReindexEchoes], scope: Scope) -> Reply:
    if scope == "all":
        return {"project": _by_scope(kind, "project"), "global": _by_scope(kind, "global")}
    return relay(kind(project=served.project, scope=scope))


def echo_reindex(scope: Scope = "project") -> Reply:
    """Make sure that the index reflects the echo files. The daemon does this by itself on every change."""
    return _by_scope(ReindexEchoes, scope)


def echo_stats(scope: Scope = "project") -> Reply:
    """Count the echoes by layer, role and category."""
    return _by_scope(CountEchoes, scope)


def echo_record_access(entry_ids: list[str], query: str = "", scope: Scope = "project") -> Reply:
    """Record that these echoes were of use, which keeps them from ageing. The query is not stored."""
    used = [entry.id for entry in send(Access(project=served.project, ids=entry_ids, scope=scope)).entries]
    return {"recorded": len(used), "entry_ids": used, "scope": scope}


def echo_upsert_group(
    entry_ids: list[str], group_id: str | None = None, similarities: list[float] | None = None
) -> Reply:
    """Link echoes as related, in a new group or an existing one. Similarities are not stored."""
    return relay(GroupEchoes(project=served.project, ids=entry_ids, group_id=group_id))


TOOLS = (
    *reading("rune", echo_search, echo_details, echo_stats),
    *writing("rune", echo_reindex, echo_record_access, echo_upsert_group),
)
