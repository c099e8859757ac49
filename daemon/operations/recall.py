"""Memory that reaches an agent without a search: context, and the hooks' side in the daemon."""

import os
from functools import cache
from pathlib import Path

import structlog

from daemon.app import App
from daemon.arguments import scope_ids
from daemon.dispatch import operation
from daemon.notices import NoticeSource, Occasion
from echokeep.api.hooks import FileEdited, Injection, PromptSubmitted, SessionEnded, SessionStarted
from echokeep.api.search import Recall, Recalled
from echokeep.base.discovery import collect
from echokeep.base.errors import explain
from echokeep.memory import projects
from echokeep.model.propose import clean
from echokeep.search.query import Query
from echokeep.search.recall import prompt_query, recall, trimmed
from echokeep.store import queue, sessions
from echokeep.store.db import Db
from echokeep.store.projects import GLOBAL, Project
from echokeep.store.views import Filter
from jobs.session_capture import KIND

log = structlog.get_logger()

# Claude Code takes under 10,000 characters from a hook, whatever the settings say.
_HOOK_TOKENS = 1700
_NOTICE_CHARACTERS = 3000
# About what one line of a context takes.
_TOKENS_PER_ENTRY = 15
_NOTHING = Injection(text="")


@operation()
def context(app: App, request: Recall) -> Recalled:
    tokens = request.max_tokens or app.settings.recall.session_tokens
    which = Filter(scope_ids(app, request.project, request.scope))
    query = Query(request.query, which, limit=1 + tokens // _TOKENS_PER_ENTRY, context_files=request.context_files)
    return recall(app, query, tokens=tokens, session=request.session)


def _hooked(app: App, folder: str) -> Project | None:
    project = projects.find(app, folder)
    return project if project and project.hooks else None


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
            log.exception("operation.failed", operation=occasion.event, error=str(explain(error)))
    if fresh and session:
        app.store.write_soon(lambda db: sessions.add(db, session, "notice", fresh, at=app.timestamp()))
    return list(fresh.values())


def _capture_key(app: App, project: Project, session: str) -> str:
    return f"session:{project.id}:{app.today()}:{clean(session.partition('/')[0])}"


def _capture(app: App, project: Project, session: str, kind: sessions.ItemKind, values: list[str]) -> None:
    key = _capture_key(app, project, session)

    def note(db: Db) -> None:
        sessions.add(db, key, kind, values, at=app.timestamp())
        queue.enqueue(app.store, [queue.Hint(KIND, key, project.id)], due=app.clock().timestamp())

    app.store.write_soon(note)


@operation()
def session_start(app: App, request: SessionStarted) -> Injection:
    found = _hooked(app, request.project)
    if not found:
        return _NOTHING
    if request.afresh:
        app.store.write_soon(lambda db: sessions.clear(db, request.session, "entry", "notice"))
    app.embedder.warm_up()
    occasion = Occasion("session-start", found, found.checkout_of(Path(request.project).resolve()), request.agents)
    tokens = min(app.settings.recall.session_tokens, _HOOK_TOKENS)
    query = Query("", Filter([found.id, GLOBAL]), limit=1 + tokens // _TOKENS_PER_ENTRY)
    notices = _notices(app, occasion, request.session)
    return Injection(text=recall(app, query, tokens=tokens, session=request.session, notices=notices).text)


@operation()
def user_prompt(app: App, request: PromptSubmitted) -> Injection:
    found = _hooked(app, request.project)
    if not found or not request.prompt.strip():
        return _NOTHING
    with app.store.read() as db:
        edited = sessions.items(db, _capture_key(app, found, request.session), "file")[-10:]
    occasion = Occasion("user-prompt-submit", found, found.checkout_of(Path(request.project).resolve()), request.agents)
    recalled = recall(
        app,
        prompt_query(app, request.prompt, [found.id, GLOBAL], edited),
        tokens=min(app.settings.recall.prompt_tokens, _HOOK_TOKENS),
        session=request.session,
        notices=_notices(app, occasion, request.session),
    )
    if app.settings.recall.capture_prompts and (safe := clean(request.prompt, limit=4 * len(request.prompt)).strip()):
        _capture(app, found, request.session, "prompt", [trimmed(safe, app.settings.limits.query_bytes)])
    return Injection(text=recalled.text)


@operation()
def edited(app: App, request: FileEdited) -> Injection:
    found, path = _hooked(app, request.project), Path(os.path.realpath(request.file))
    if found and path.is_relative_to(checkout := found.checkout_of(path)):
        name = " ".join(clean(str(path.relative_to(checkout))).splitlines())
        with app.store.read() as db:
            known = name in sessions.items(db, _capture_key(app, found, request.session), "file")
        if not known:
            _capture(app, found, request.session, "file", [name])
    return _NOTHING


@operation()
def session_end(app: App, request: SessionEnded) -> Injection:
    """A session that is resumed later may be shown everything again."""
    app.store.write_soon(lambda db: sessions.clear(db, request.session, "entry", "notice"))
    return _NOTHING
