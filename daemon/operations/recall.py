"""Memory that reaches an agent without a search: context, and the hooks' side in the daemon."""

from functools import cache
from pathlib import Path

import structlog

from daemon.app import App
from daemon.arguments import scope_ids
from daemon.dispatch import operation
from daemon.notices import Listener, NoticeSource, Occasion
from daemon.notices.session_trace import edited_today
from echokeep.api.hooks import HookEvent, HookReply
from echokeep.api.search import Recall, Recalled
from echokeep.base.discovery import collect
from echokeep.base.errors import explain
from echokeep.memory import projects
from echokeep.search.query import Query
from echokeep.search.recall import prompt_query, recall
from echokeep.store import sessions
from echokeep.store.projects import GLOBAL
from echokeep.store.views import Filter

log = structlog.get_logger()

# Claude Code takes under 10,000 characters from a hook, whatever the settings say.
_HOOK_TOKENS = 1700
_NOTICE_CHARACTERS = 3000
# About what one line of a context takes.
_TOKENS_PER_ENTRY = 15


@operation()
def context(app: App, request: Recall) -> Recalled:
    tokens = request.max_tokens or app.settings.recall.session_tokens
    which = Filter(scope_ids(app, request.project, request.scope))
    query = Query(request.query, which, limit=1 + tokens // _TOKENS_PER_ENTRY, context_files=request.context_files)
    return recall(app, query, tokens=tokens, session=request.session)


@cache
def _notice_sources() -> list[NoticeSource]:
    return collect("daemon.notices", "NOTICES")


def _notices(app: App, occasion: Occasion, session: str) -> list[str]:
    with app.store.read() as db:
        told = set(sessions.items(db, session, "notice"))
    fresh: dict[str, str] = {}
    room = _NOTICE_CHARACTERS
    for source in _notice_sources():
        try:
            for key, text in source(app, occasion):
                # What does not fit is told at the next prompt.
                if key not in told and len(text := text[: _NOTICE_CHARACTERS - 1]) < room:
                    fresh[key] = text
                    room -= len(text) + 1
        except Exception as error:
            log.exception("operation.failed", operation=occasion.hook.event, error=str(explain(error)))
    if fresh and session:
        app.store.write_soon(lambda db: sessions.add(db, session, "notice", fresh, at=app.timestamp()))
    return list(fresh.values())


@cache
def _listeners() -> list[Listener]:
    return collect("daemon.notices", "LISTENERS")


@operation()
def hook_event(app: App, request: HookEvent) -> HookReply:
    found = projects.find(app, request.project)
    if not (found and found.hooks):
        return HookReply(context="")
    occasion, session = Occasion(request, found, found.checkout_of(Path(request.project).resolve())), request.context_id
    if request.afresh or request.event == "session-end":
        app.store.write_soon(lambda db: sessions.clear(db, session, "entry", "notice"))
    for listener in _listeners():
        listener(app, occasion)
    if request.event in ("session-start", "subagent-start"):
        app.embedder.warm_up()
        tokens = min(app.settings.recall.session_tokens, _HOOK_TOKENS)
        query = Query("", Filter([found.id, GLOBAL]), limit=1 + tokens // _TOKENS_PER_ENTRY)
    elif request.prompt.strip():
        tokens = min(app.settings.recall.prompt_tokens, _HOOK_TOKENS)
        query = prompt_query(app, request.prompt, [found.id, GLOBAL], edited_today(app, occasion)[-10:])
    else:
        return HookReply(context="\n".join(_notices(app, occasion, session)))
    notices = _notices(app, occasion, session)
    return HookReply(context=recall(app, query, tokens=tokens, session=session, notices=notices).text)
