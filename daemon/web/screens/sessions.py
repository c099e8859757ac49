"""What each session was told, and what was said and done in it."""

from typing import get_args

from starlette.responses import Response

from daemon.client import send
from daemon.web.outcomes import Outcome
from daemon.web.visit import Visit, action, screen
from echokeep.api.deliveries import Feedback, GiveFeedback, ListDeliveries, ListSessions
from echokeep.api.history import GetHistoryStatus, ListPastSessions, SearchHistory, ShownSession, ShowPastSession
from echokeep.base.errors import EchokeepError

_LONG_PAGE = 100


def sessions(visit: Visit) -> Response:
    paging = visit.paging()
    found = send(ListSessions(project=visit.folder, limit=paging.size, offset=paging.offset))
    # Most sessions that were told something are among the latest in the history too.
    past = send(ListPastSessions(project=visit.folder, limit=_LONG_PAGE, offset=paging.offset)).sessions
    requests = {each.session: each.request for each in past}
    return visit.show("sessions.html", found=found, requests=requests, paging=paging)


def history(visit: Visit) -> Response:
    paging, query, status = visit.paging(), visit["q"].strip(), send(GetHistoryStatus(project=visit.folder))
    if query:
        matches = send(SearchHistory(project=visit.folder, query=query, limit=_LONG_PAGE))
        return visit.show("history.html", history=status, matches=matches, most=_LONG_PAGE)
    past = send(ListPastSessions(project=visit.folder, limit=paging.size, offset=paging.offset)).sessions
    return visit.show("history.html", history=status, matches=None, past=past, paging=paging)


def _transcript(visit: Visit, *, limit: int, offset: int = 0) -> ShownSession | None:
    request = ShowPastSession(
        project=visit.folder, session=visit["id"], limit=limit, offset=offset, around=visit.number("event")
    )
    try:
        return send(request)
    except EchokeepError as error:
        if error.code != "SESSION_UNKNOWN":
            raise
        return None


def session(visit: Visit) -> Response:
    told = send(ListDeliveries(project=visit.folder, session=visit["id"], before=visit.number("before")))
    return visit.show("session.html", told=told, past=_transcript(visit, limit=1))


def conversation(visit: Visit) -> Response:
    past = _transcript(visit, limit=_LONG_PAGE, offset=visit.number("from") or 0)
    return visit.show("conversation.html", past=past, size=_LONG_PAGE)


def feedback(visit: Visit) -> Response:
    mark: Feedback = visit.choice("mark", get_args(Feedback))
    marked = send(
        GiveFeedback(
            project=visit.folder, id=visit["entry"], feedback=mark, delivery=visit.number("delivery"), by_person=True
        )
    )
    notes = [f"Its trigger `{marked.quieted}` is quiet now. The entry's page can restore it."] if marked.quieted else []
    return visit.go(Outcome(f"Marked {mark}.", notes), f"{visit.came_from()}#{mark}-{marked.delivery}-{marked.id}")


# A session's id is its client's choice, and so travels as a parameter.
ROUTES = (
    screen("/p/{project}/sessions", sessions),
    screen("/p/{project}/sessions/history", history),
    screen("/p/{project}/sessions/told", session),
    screen("/p/{project}/sessions/conversation", conversation),
    action("/p/{project}/feedback", feedback),
)
