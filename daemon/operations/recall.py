"""Memory that reaches an agent without a search: context, and the hooks' side in the daemon."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import structlog

from daemon.app import App
from daemon.arguments import scope_ids
from daemon.dispatch import operation
from daemon.notices import Listener, Notice, NoticeSource, Occasion
from daemon.notices.moves import offer_merge
from daemon.notices.session_trace import edited_today
from echokeep.api.hooks import CheckGuards, HookEvent, HookReply
from echokeep.api.messages import from_json
from echokeep.api.search import Recall, Recalled
from echokeep.base.discovery import collect
from echokeep.base.errors import explain
from echokeep.memory import projects
from echokeep.search.query import Query
from echokeep.services.delivery.answering import denial, reminder
from echokeep.services.delivery.recalling import TOKENS_PER_LESSON, recall
from echokeep.store.views import Filter

log = structlog.get_logger()

# A client sends these through the prompt's hook, though no person wrote them.
_MACHINE_WRITTEN = re.compile(r"\s*<(?:task-notification|local-command-stdout|bash-stdout|subagent_notification)>")
_LATEST_EDITS = 10


@operation()
def context(app: App, request: Recall) -> Recalled:
    tokens = request.max_tokens or app.settings.recall.session_tokens
    which = Filter(scope_ids(app, request.project, request.scope))
    query = Query(request.query, which, limit=1 + tokens // TOKENS_PER_LESSON, context_files=request.context_files)
    return recall(app, query, tokens=tokens, session=request.session)


@cache
def _notice_sources() -> list[NoticeSource]:
    return collect("daemon.notices", "NOTICES")


@cache
def _listeners() -> list[Listener]:
    return collect("daemon.notices", "LISTENERS")


@contextmanager
def _apart(event: HookEvent) -> Iterator[None]:
    """A notice or a listener that fails costs the agent nothing else."""
    try:
        yield
    except Exception as error:
        log.exception("operation.failed", operation=event.event, error=str(explain(error)))


@operation()
def hook_event(app: App, request: HookEvent) -> HookReply:
    if reason := denial(app, request):
        return HookReply(context="", denial=reason)
    found = projects.find(app, request.project)
    if not (found and found.hooks):
        return HookReply(context="" if found else offer_merge(app, request), denial="")
    if _MACHINE_WRITTEN.match(request.prompt):
        request.prompt = ""
    if request.event == "session-start":
        app.embedder.warm_up()
    occasion = Occasion(request, found, found.checkout_of(Path(request.project).resolve()))
    for listener in _listeners():
        with _apart(request):
            listener(app, occasion)
    notices: list[Notice] = []
    for source in _notice_sources():
        with _apart(request):
            notices += source(app, occasion)
    edited = edited_today(app, occasion)[-_LATEST_EDITS:] if request.prompt else []
    return HookReply(context=reminder(app, request, found, notices=notices, edited=edited), denial="")


@operation()
def check_guards(app: App, request: CheckGuards) -> HookReply:
    return HookReply(denial=denial(app, from_json(HookEvent, request.event)))
