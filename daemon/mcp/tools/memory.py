"""The `memory_*` tools. None deletes anything or gives a verdict: that is for people."""

from typing import Literal
from uuid import uuid4

from daemon.mcp.link import Reply, call

Scope = Literal["project", "global", "all"]
Tier = Literal["etched", "notes", "inscribed", "observations", "traced"]
# Enough to choose from, without spending the agent's context on every field.
_BRIEF = (
    "id",
    "title",
    "snippet",
    "score",
    "tier",
    "layer",
    "date",
    "role",
    "verified",
    "project",
    "warnings",
    "explain",
)


def _brief(entries: list[Reply]) -> list[Reply]:
    return [{key: entry[key] for key in _BRIEF if entry.get(key) is not None} for entry in entries]


def memory_save(
    content: str,
    title: str | None = None,
    category: str | None = None,
    tags: list[str] | None = None,
    tier: Tier | None = None,
    role: str | None = None,
    confidence: float | str | None = None,
    topic_key: str | None = None,
    supersedes: str | None = None,
) -> Reply:
    """Save something that a later session should know: a decision, a cause, a convention, a trap.

    Give a `topic_key` to a fact that will change; saving under it again replaces the earlier entry. The reply
    lists the `nearest` entries: if yours replaces or disputes one, say so with memory_link. A `status` of
    rejected means that a person ruled this text out, and `reason` says why.
    """
    reply = call(
        "save",
        content=content,
        title=title,
        category=category,
        tags=tags,
        tier=tier,
        role=role,
        confidence=confidence,
        topic_key=topic_key,
        supersedes=supersedes,
    )
    return reply | {"nearest": _brief(reply["nearest"])}


def memory_search(
    query: str,
    limit: int = 10,
    scope: Scope = "project",
    archived: bool = False,
    since: str | None = None,
    until: str | None = None,
    tier: Tier | None = None,
    context_files: list[str] | None = None,
    explain: bool = False,
) -> Reply:
    """Search the memory by keywords and meaning. `context_files` are the files that you are working on."""
    reply = call(
        "search",
        query=query,
        limit=limit,
        scope=scope,
        archived=archived,
        since=since,
        until=until,
        tier=tier,
        context_files=context_files,
        explain=explain,
    )
    return reply | {"results": _brief(reply["results"])}


def memory_context(
    query: str = "", max_tokens: int | None = None, scope: Scope = "all", context_files: list[str] | None = None
) -> Reply:
    """The memories that bear on a query, or with none those that matter most, within a token budget."""
    reply = call("context", query=query, max_tokens=max_tokens, scope=scope, context_files=context_files)
    return {"text": reply["text"], "tokens": reply["tokens"], "ids": [entry["id"] for entry in reply["entries"]]}


def memory_get(id: str) -> Reply:
    """One entry in full, with its links and history."""
    return call("show", id=id)


def memory_related(id: str, limit: int = 5) -> Reply:
    """An entry's links, and the entries nearest to it."""
    reply = call("related", id=id, limit=limit)
    return reply | {"nearest": _brief(reply["nearest"])}


def memory_timeline(
    id: str | None = None, since: str | None = None, until: str | None = None, limit: int = 20
) -> Reply:
    """The project's entries in order of date: the latest, or those around the entry `id`."""
    return {"entries": _brief(call("timeline", id=id, since=since, until=until, limit=limit)["entries"])}


def memory_stats(scope: Scope = "project") -> Reply:
    """How much memory there is, by layer and tier, and how much of it is used."""
    return call("stats", scope=scope)


def memory_capture_passive(content: str) -> Reply:
    """Save each learning in a text: the items under a heading such as "Key Learnings", and "Lesson:" lines."""
    reply = call("capture", content=content)
    return reply | {"entries": [{key: saved[key] for key in ("id", "status", "reason")} for saved in reply["entries"]]}


def memory_session_start(goal: str = "", max_tokens: int | None = None) -> Reply:
    """Begin a session: returns its id and the memories to start from. Not needed where hooks are set up."""
    return {"session_id": uuid4().hex[:12]} | memory_context(goal, max_tokens)


def memory_session_end(summary: str, session_id: str = "", title: str | None = None) -> Reply:
    """End a session. The summary (what was done, decided and left open) becomes an entry."""
    return call("session.summary", summary=summary, session=session_id, title=title)


def memory_debug(id: str, query: str | None = None) -> Reply:
    """Why an entry is in its layer, what happened to it and, given a query, why it ranks as it does."""
    return call("debug", id=id, query=query)


def memory_link(
    source: str, target: str, kind: Literal["supersedes", "related", "supports", "elaborates", "contradicts"]
) -> Reply:
    """Say how the entry `source` bears on `target`. One that is superseded leaves search."""
    return call("link", source=source, target=target, kind=kind)


def memory_request_verify(id: str, reason: str = "") -> Reply:
    """Ask a person to verify an entry. They see it in `echokeep review`."""
    return call("verdict.request", id=id, reason=reason)


TOOLS = (
    memory_save,
    memory_search,
    memory_context,
    memory_get,
    memory_related,
    memory_timeline,
    memory_stats,
    memory_capture_passive,
    memory_session_start,
    memory_session_end,
    memory_debug,
    memory_link,
    memory_request_verify,
)
