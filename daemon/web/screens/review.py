"""One question at a time."""

import re
from collections.abc import Callable
from typing import Any

from starlette.responses import Response

from daemon.client import send
from daemon.web import verdicts
from daemon.web.outcomes import Outcome
from daemon.web.visit import Visit, action, screen
from echokeep.api.browsing import ListQuestions, Question
from echokeep.api.code import ConfirmStale
from echokeep.api.messages import Request
from echokeep.api.suggestions import (
    AcceptSuggestion,
    Decided,
    DismissSuggestion,
    ListSuggestions,
    SuggestionState,
    UndoSuggestion,
)
from echokeep.api.verdicts import ChangeLink, DismissRequest, RequestVerdict


def review(visit: Visit) -> Response:
    found = send(ListQuestions(project=visit.folder, around=visit["key"]))
    at = next((number for number, each in enumerate(found.questions) if each.key == visit["key"]), None)
    settled = at is None and visit["key"] and not visit["done"]
    last = visit.outcomes.last_to_undo(visit.url("review") + "/")
    return visit.show("review.html", found=found, at=at or 0, settled=settled, last=last)


def decided(visit: Visit) -> Response:
    paging = visit.paging()
    state: SuggestionState = "dismissed" if visit["state"] == "dismissed" else "accepted"
    found = send(ListSuggestions(project=visit.folder, state=state, limit=paging.size, offset=paging.offset))
    return visit.show("decided.html", found=found, state=state, paging=paging)


def _outcome(visit: Visit, reply: Decided) -> Outcome:
    notes = [
        f"Agents still read the old text at `{visit.short(each.path)}:{each.line}`. Edit that line."
        for each in reply.lines_to_edit
    ]
    titles = {entry.id: f"“{entry.title}”" for entry in reply.suggestion.texts}
    return Outcome(re.sub(r"\w+", lambda word: titles.get(word[0], word[0]), reply.done), notes)


def _answer_suggestion(visit: Visit, question: Question) -> Outcome:
    request: Request[Decided] = DismissSuggestion(project=visit.folder, id=question.key, confirmed_by="page")
    if visit["answer"] != "dismiss":
        keep = visit.choice("answer", ("accept", *(entry.id for entry in question.entries)))
        request = AcceptSuggestion(
            project=visit.folder,
            id=question.key,
            confirmed_by="page",
            keep=None if keep == "accept" else keep,
            text=visit["text"] or None,
        )
    outcome = _outcome(visit, send(request))
    outcome.undo = [UndoSuggestion(project=visit.folder, id=question.key, confirmed_by="page")]
    return outcome


def _answer_request(visit: Visit, question: Question) -> Outcome:
    [entry] = question.entries
    if visit["answer"] == "dismiss":
        send(DismissRequest(project=visit.folder, id=entry.id))
        outcome = Outcome("Dismissed. The entry stays as it is.")
    else:
        outcome = verdicts.give(visit.folder, entry, visit.choice("answer", verdicts.KINDS), visit["reason"])
    outcome.undo = [*outcome.undo, RequestVerdict(project=visit.folder, id=entry.id, reason=question.reason)]
    return outcome


def _answer_conflict(visit: Visit, question: Question) -> Outcome:
    a, b = question.entries

    def link(*, remove: bool) -> Request[Any]:
        return ChangeLink(
            project=visit.folder, source=a.id, target=b.id, kind="contradicts", remove=remove, by_person=True
        )

    if visit["answer"] == "dismiss":
        send(link(remove=True))
        return Outcome("Both stay, and no longer count as a contradiction.", undo=[link(remove=False)])
    right, wrong = (a, b) if visit.choice("answer", (a.id, b.id)) == a.id else (b, a)
    rejected = verdicts.give(visit.folder, wrong, "rejected", f"contradicts {right.id}")
    verified = verdicts.give(visit.folder, right, "verified")
    return Outcome(f"{verified.text} {rejected.text}", undo=[*verified.undo, *rejected.undo])


def _answer_stale(visit: Visit, question: Question) -> Outcome:
    [entry] = question.entries
    if visit.choice("answer", ("confirm", "retire")) == "retire":
        return verdicts.give(visit.folder, entry, "deprecated", question.reason)
    send(ConfirmStale(project=visit.folder, id=entry.id, actor="page"))
    return Outcome("It is tied to the code as it is now.")


_ANSWERS: dict[str, Callable[[Visit, Question], Outcome]] = {
    "request": _answer_request,
    "conflict": _answer_conflict,
    "stale": _answer_stale,
}


def answer(visit: Visit) -> Response:
    near = send(ListQuestions(project=visit.folder, around=visit["key"], limit=3)).questions
    at = next((number for number, each in enumerate(near) if each.key == visit["key"]), None)
    if at is None:
        return visit.go(Outcome("That no longer waits, so nothing was changed.", failed=True), visit.url("review"))
    verdicts.require_unchanged(near[at].entries, visit["seen"])
    outcome = _ANSWERS.get(near[at].kind, _answer_suggestion)(visit, near[at])
    outcome.origin = visit.url("review", visit["key"])
    return visit.go(outcome, visit.url("review", *(each.key for each in near[at + 1 :][:1])))


def reopen(visit: Visit) -> Response:
    reply = send(UndoSuggestion(project=visit.folder, id=visit["key"], confirmed_by="page"))
    return visit.go(_outcome(visit, reply), visit.url("review", visit["key"]))


ROUTES = (
    screen("/p/{project}/review", review),
    screen("/p/{project}/review/decided", decided),
    screen("/p/{project}/review/{key}", review),
    action("/p/{project}/review/{key}/answer", answer),
    action("/p/{project}/review/{key}/reopen", reopen),
)
