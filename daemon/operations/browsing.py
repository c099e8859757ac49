"""Long lists, a page at a time."""

from daemon.app import App
from daemon.arguments import scope_ids
from daemon.consolidating import bring_up_to_date_if_quick
from daemon.dispatch import operation
from echokeep.api.browsing import Browse, EntryPage, ListFindings, ListQuestions, Questions
from echokeep.api.status import Findings
from echokeep.services import questions
from echokeep.store import browsing, findings, views
from echokeep.store.views import Filter


@operation()
def browse(app: App, request: Browse) -> EntryPage:
    project_ids = scope_ids(app, request.project, request.scope)
    which = Filter(project_ids, tier=request.tier, kind=request.kind, since=request.since)
    with app.store.read() as db:
        pks, total = browsing.newest(
            db, which, archived=request.archived, retired=request.retired, limit=request.limit, offset=request.offset
        )
        return EntryPage(list(views.load(db, pks).values()), total)


@operation()
def list_questions(app: App, request: ListQuestions) -> Questions:
    project_ids = scope_ids(app, request.project, "all")
    complete = bring_up_to_date_if_quick(app, project_ids)
    return questions.listed(app, project_ids, around=request.around, limit=request.limit, complete=complete)


@operation(catch_up=False)
def list_findings(app: App, request: ListFindings) -> Findings:
    with app.store.read() as db:
        return Findings(findings.current(db))
