"""The digest, and tending by the user's own agent."""

from collections import Counter
from datetime import timedelta

from daemon.app import App
from daemon.arguments import entry_key
from daemon.consolidating import bring_up_to_date
from daemon.dispatch import operation
from echokeep.api.tending import Batch, Digest, GetBatch, GetDigest, Tend, Tended
from echokeep.features.codegraph.sql import cited
from echokeep.features.deliveries import tallies
from echokeep.memory import projects
from echokeep.services import agent_tending
from echokeep.store import links, suggestions, tending, verdicts, views
from echokeep.store.projects import GLOBAL


@operation()
def digest(app: App, request: GetDigest) -> Digest:
    own = projects.require(app, request.project).id
    scope, since = [own, GLOBAL], (app.today() - timedelta(days=request.days)).isoformat()
    bring_up_to_date(app, scope)
    with app.store.read() as db:
        waiting = Counter(each.kind for each in suggestions.in_state(db, scope, "open"))
        stale = views.load(db, cited.stale(db, own)).values()
        waiting.update(
            request=len(verdicts.requests(db, scope)),
            conflict=len(links.open_contradictions(db, scope)),
            stale=sum(entry.kind in app.extensions.injectable_kinds for entry in stale),
        )
        return Digest(
            since,
            tending.learned(db, scope, since=since),
            tallies.by_lesson(db, own, since=since, stopped=False),
            tallies.by_lesson(db, own, since=since, stopped=True),
            tending.outdated(db, scope, since=since),
            dict(+waiting),
        )


@operation()
def batch(app: App, request: GetBatch) -> Batch:
    own = projects.require(app, request.project).id
    bring_up_to_date(app, [own])
    return agent_tending.batch(app, own)


@operation()
def answer(app: App, request: Tend) -> Tended:
    own = projects.require(app, request.project).id
    return agent_tending.take_answer(app, own, request, lambda name: entry_key(app, request.project, name, "project"))
