"""Memory that reaches an agent without a search: context, and the hooks' side in the daemon."""

import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Annotated

import structlog
from pydantic import Field

from daemon.app import App
from daemon.arguments import scope_ids
from daemon.dispatch import operation
from daemon.notices import NoticeSource, Occasion
from echokeep.api.entries import Scope
from echokeep.api.search import Recalled
from echokeep.base.discovery import collect
from echokeep.base.errors import explain
from echokeep.memory import projects
from echokeep.model.propose import clean
from echokeep.search.recall import prompt_query, recall, trimmed
from echokeep.search.search import Query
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


@operation("context")
def context(
    app: App,
    *,
    project: str,
    query: str = "",
    max_tokens: Annotated[int, Field(ge=1, le=200_000)] | None = None,
    scope: Scope = "all",
    context_files: tuple[str, ...] = (),
    session: str | None = None,
) -> Recalled:
    tokens = max_tokens or app.settings.recall.session_tokens
    which = Filter(scope_ids(app, project, scope))
    request = Query(query, which, limit=1 + tokens // _TOKENS_PER_ENTRY, context_files=context_files)
    return recall(app, request, tokens=tokens, session=session)


@dataclass
class Injection:
    text: str = ""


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


@operation("hook.session_start")
def session_start(
    app: App, *, project: str, session: str, agents: tuple[str, ...] = (), afresh: bool = False
) -> Injection:
    found = _hooked(app, project)
    if not found:
        return Injection()
    if afresh:
        app.store.write_soon(lambda db: sessions.clear(db, session, "entry", "notice"))
    app.embedder.warm_up()
    occasion = Occasion("session-start", found, found.checkout_of(Path(project).resolve()), agents)
    tokens = min(app.settings.recall.session_tokens, _HOOK_TOKENS)
    request = Query("", Filter([found.id, GLOBAL]), limit=1 + tokens // _TOKENS_PER_ENTRY)
    return Injection(
        recall(app, request, tokens=tokens, session=session, notices=_notices(app, occasion, session)).text
    )


@operation("hook.prompt")
def user_prompt(app: App, *, project: str, session: str, prompt: str, agents: tuple[str, ...] = ()) -> Injection:
    found = _hooked(app, project)
    if not found or not prompt.strip():
        return Injection()
    with app.store.read() as db:
        edited = sessions.items(db, _capture_key(app, found, session), "file")[-10:]
    occasion = Occasion("user-prompt-submit", found, found.checkout_of(Path(project).resolve()), agents)
    recalled = recall(
        app,
        prompt_query(app, prompt, [found.id, GLOBAL], edited),
        tokens=min(app.settings.recall.prompt_tokens, _HOOK_TOKENS),
        session=session,
        notices=_notices(app, occasion, session),
    )
    if app.settings.recall.capture_prompts and (safe := clean(prompt, limit=4 * len(prompt)).strip()):
        _capture(app, found, session, "prompt", [trimmed(safe, app.settings.limits.query_bytes)])
    return Injection(recalled.text)


@operation("hook.edited")
def edited(app: App, *, project: str, session: str, file: str) -> Injection:
    found, path = _hooked(app, project), Path(os.path.realpath(file))
    if found and path.is_relative_to(checkout := found.checkout_of(path)):
        name = " ".join(clean(str(path.relative_to(checkout))).splitlines())
        with app.store.read() as db:
            known = name in sessions.items(db, _capture_key(app, found, session), "file")
        if not known:
            _capture(app, found, session, "file", [name])
    return Injection()


@operation("hook.session_end")
def session_end(app: App, *, project: str, session: str) -> Injection:
    """A session that is resumed later may be shown everything again."""
    app.store.write_soon(lambda db: sessions.clear(db, session, "entry", "notice"))
    return Injection()
