"""The `memory_*` tools. None deletes anything or gives a verdict: that is for people."""

from collections.abc import Sequence
from uuid import uuid4

from daemon.mcp.link import Reply, relay, send, served
from daemon.mcp.tool import reading, writing
from echokeep.api.activity import GetStats
from echokeep.api.entries import Entry, LinkKind, Scope, Tier
from echokeep.api.insight import Explain, FindRelated, ListByDate
from echokeep.api.messages import as_json
from echokeep.api.saving import Capture, Save, SaveScope, SaveSummary
from echokeep.api.search import Recall, Search, Show
from echokeep.api.verdicts import ChangeLink, RequestVerdict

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


def _brief(entries: Sequence[Entry]) -> list[Reply]:
    return [{key: entry[key] for key in _BRIEF if entry.get(key) is not None} for entry in as_json(entries)]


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
    until: str | None = None,
    when: list[str] | None = None,
    scope: SaveScope | None = None,
    personal: bool | None = None,
) -> Reply:
    """Save something that a later session should know: a decision, a cause, a convention, a trap.

    Give a rule its `when`, so that it reaches an agent just then: "command:pip install", "path:db/**", "text:…" (in
    an edit), "error:…" or "prompt:…".
    Give a `topic_key` to a fact that will change; saving under it again replaces the earlier entry. `until` is a
    temporary one's last day. The reply lists what yours repeats or reverses (`noticed`) and the `nearest` entries:
    if yours replaces or disputes one, say so with memory_link. A `status` of
    rejected means that a person ruled this text out, and `reason` says why.
    """
    request = Save(
        project=served.project,
        content=content,
        title=title,
        category=Save.category if category is None else category,
        tags=tuple(tags or ()),
        tier=tier or Save.tier,
        role=Save.role if role is None else role,
        confidence=Save.confidence if confidence is None else confidence,
        until=until,
        topic_key=topic_key,
        supersedes=supersedes,
        when=tuple(when or ()),
        scope=scope or Save.scope,
        personal=bool(personal),
    )
    reply = send(request)
    return {**as_json(reply), "nearest": _brief(reply.nearest)}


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
    request = Search(
        project=served.project,
        query=query,
        limit=limit,
        scope=scope,
        archived=archived,
        since=since,
        until=until,
        tier=tier,
        context_files=tuple(context_files or ()),
        explain=explain,
    )
    reply = send(request)
    return {**as_json(reply), "results": _brief(reply.results)}


def memory_context(
    query: str = "", max_tokens: int | None = None, scope: Scope = "all", context_files: list[str] | None = None
) -> Reply:
    """The memories that bear on a query, or with none those that matter most, within a token budget."""
    files = tuple(context_files or ())
    reply = send(Recall(project=served.project, query=query, max_tokens=max_tokens, scope=scope, context_files=files))
    return {"text": reply.text, "tokens": reply.tokens, "ids": [entry.id for entry in reply.entries]}


def memory_get(id: str) -> Reply:
    """One entry in full, with its links and history."""
    return relay(Show(project=served.project, id=id))


def memory_related(id: str, limit: int = 5) -> Reply:
    """An entry's links, and the entries nearest to it."""
    reply = send(FindRelated(project=served.project, id=id, limit=limit))
    return {**as_json(reply), "nearest": _brief(reply.nearest)}


def memory_timeline(
    id: str | None = None, since: str | None = None, until: str | None = None, limit: int = 20
) -> Reply:
    """The project's entries in order of date: the latest, or those around the entry `id`."""
    reply = send(ListByDate(project=served.project, id=id, since=since, until=until, limit=limit))
    return {"entries": _brief(reply.entries)}


def memory_stats(scope: Scope = "project") -> Reply:
    """How much memory there is, by layer and tier, and how much of it is used."""
    return relay(GetStats(project=served.project, scope=scope))


def memory_capture_passive(content: str) -> Reply:
    """Save each learning in a text: the items under a heading such as "Key Learnings", and "Lesson:" lines."""
    reply = send(Capture(project=served.project, content=content))
    entries = [{"id": saved.id, "status": saved.status, "reason": saved.reason} for saved in reply.entries]
    return {**as_json(reply), "entries": entries}


def memory_session_start(goal: str = "", max_tokens: int | None = None) -> Reply:
    """Begin a session: returns its id and the memories to start from. Not needed where hooks are set up."""
    return {"session_id": uuid4().hex[:12]} | memory_context(goal, max_tokens)


def memory_session_end(summary: str, session_id: str = "", title: str | None = None) -> Reply:
    """End a session. The summary (what was done, decided and left open) becomes an entry."""
    return relay(SaveSummary(project=served.project, summary=summary, session=session_id, title=title))


def memory_debug(id: str, query: str | None = None) -> Reply:
    """Why an entry is in its layer, what happened to it and, given a query, why it ranks as it does."""
    return relay(Explain(project=served.project, id=id, query=query))


def memory_link(source: str, target: str, kind: LinkKind) -> Reply:
    """Say how the entry `source` bears on `target`. One that is superseded leaves search."""
    return relay(ChangeLink(project=served.project, source=source, target=target, kind=kind))


def memory_request_verify(id: str, reason: str = "") -> Reply:
    """Ask a person to verify an entry. They see it in `echokeep review`."""
    return relay(RequestVerdict(project=served.project, id=id, reason=reason))


TOOLS = (
    *writing("core", memory_save, memory_link, memory_request_verify),
    *reading("core", memory_search, memory_context, memory_get),
    *reading("extra", memory_related, memory_timeline, memory_stats, memory_session_start, memory_debug),
    *writing("extra", memory_capture_passive, memory_session_end),
)
