"""Is it healthy, and is it helping?"""

from contextlib import closing, suppress
from pathlib import Path

from starlette.responses import Response

from daemon.client import send
from daemon.log_reader import LEVELS, LogReader, Wanted
from daemon.web.outcomes import Outcome
from daemon.web.visit import Visit, action, screen
from daemon.web.words import counted
from echokeep.api.activity import GetSummary
from echokeep.api.browsing import ListFindings, ListQuestions
from echokeep.api.jobs import RunJob
from echokeep.api.queue import ListQueue, Retry
from echokeep.api.status import Examine, GetStatus
from echokeep.base.home import Home

_LOG_LINES = 100


def overview(visit: Visit) -> Response:
    return visit.show(
        "overview.html",
        health=send(GetStatus()),
        stats=send(GetSummary(project=visit.folder)),
        waiting=send(ListQuestions(project=visit.folder, limit=1)).total,
        findings=send(ListFindings()).findings,
        queue=send(ListQueue()).observations,
    )


def log(visit: Visit) -> Response:
    """The newest events, which the overview asks for again and again. It needs no store."""
    file, version = Home.from_environment().log, "none"
    with suppress(FileNotFoundError):
        version = str(file.stat().st_mtime_ns)
    if visit["seen"] == version:
        return Response(status_code=204)
    names = tuple(f"*{name}*" for name in visit["event"].lower().split())
    wanted = Wanted(visit.choice("level", LEVELS, "info"), names, Path(visit["only"]) if visit["only"] else None)
    with closing(LogReader(file, following=True)) as reader:
        return visit.show("log.html", events=reader.latest(wanted, _LOG_LINES)[::-1], version=version)


def examine(visit: Visit) -> Response:
    found = len(send(Examine()).findings)
    return visit.go(Outcome(f"Checked everything: {counted(found, 'finding') if found else 'nothing is wrong'}."))


def retry(visit: Visit) -> Response:
    return visit.go(Outcome(f"Tried {counted(send(Retry()).retried, 'file')} again."))


def run_job(visit: Visit) -> Response:
    return visit.go(Outcome(f"The job `{send(RunJob(name=visit['name']))['job']}` has run."))


ROUTES = (
    screen("/p/{project}", overview),
    screen("/log", log, with_projects=False),
    action("/p/{project}/examine", examine),
    action("/p/{project}/retry", retry),
    action("/p/{project}/jobs", run_job),
)
