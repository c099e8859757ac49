"""Searching a project's history, and showing a session."""

import os
from pathlib import Path

from echokeep.api.history import Match, PastSession, SearchHistory, ShownSession, ShowPastSession
from echokeep.base.errors import EchokeepError, usage_error
from echokeep.features.history.locations import resume_command
from echokeep.features.history.sql import finding
from echokeep.features.history.sql.events import words_of
from echokeep.model.terms import terms
from echokeep.search.snippets import Snippets
from echokeep.store.db import Db
from echokeep.store.projects import Project

MOST_WORDS = 64
_REQUEST_CHARACTERS = 120


def search(db: Db, project: Project, request: SearchHistory) -> list[Match]:
    """An event must hold more than half of the query's words or, of four or more, half."""
    words = terms(request.query)
    if len(words) > MOST_WORDS:
        raise usage_error(f"the query has more than {MOST_WORDS} different words", fix="Ask with fewer.")
    if request.query.strip() and not words:
        return []
    file = request.file and _inside(project, request.file)
    which = finding.Filter(project.id, request.since, request.until, file or None, request.branch, request.client)
    at_least = min(len(words), max(2, (len(words) + 1) // 2))
    hits = (
        finding.matching(db, which, [word.phrase for word in words], at_least=at_least)
        if words
        else finding.latest(db, which)
    )
    snippets = Snippets(words)
    found: dict[object, Match] = {}
    for hit in hits:
        # A command that was run again and again takes one place for each session.
        same = (hit.session, hit.text, hit.outcome)
        if same not in found:
            snippet = snippets.of(
                words_of(f"{hit.text} →" if hit.text and hit.error else hit.text, hit.error, hit.cause)
            )
            resume = resume_command(hit.client, hit.session, hit.folder)
            found[same] = Match(
                hit.session, hit.client, hit.at, hit.speaker, snippet, hit.kind, hit.outcome, hit.branch, hit.id, resume
            )
        if len(found) == request.limit:
            break
    return list(found.values())


def _inside(project: Project, file: str) -> str:
    path = Path(os.path.normpath(file))
    checkout = project.checkout_of(path)
    return str(path.relative_to(checkout) if path.is_relative_to(checkout) else path).strip("/")


def described(db: Db, session: finding.Session) -> PastSession:
    first = finding.message(db, session.pk, "person", last=False)
    request = Snippets([]).of(first.text, _REQUEST_CHARACTERS) if first else ""
    resume = resume_command(session.client, session.name, session.folder)
    return PastSession(
        session.name, session.client, session.started_at, session.ended_at, session.branch, request, resume
    )


def show(db: Db, project: Project, request: ShowPastSession) -> ShownSession:
    name = request.session.strip()
    found = finding.sessions_starting(db, project.id, name) if name else []
    if not found or (len(found) > 1 and found[0].name != name):
        problem = f"{len(found)} sessions start with" if found else "this project's history has no session"
        raise EchokeepError(
            "SESSION_UNKNOWN", f"{problem} {name[:60]!r}", fix="Take its id from `echokeep history list`."
        )
    session = found[0]
    ids = finding.event_ids(db, session.pk)
    offset = max(0, ids.index(request.around) - request.limit // 2) if request.around in ids else request.offset
    return ShownSession(
        **vars(described(db, session)),
        files=finding.edited_files(db, session.pk),
        total=len(ids),
        offset=offset,
        events=finding.events(db, session.pk, limit=request.limit, offset=offset),
    )
