"""Elevation."""

from daemon.app import App
from daemon.dispatch import operation
from echokeep.api.elevation import Candidates, Elevate, Elevated, ListCandidates
from echokeep.base.errors import EchokeepError
from echokeep.memory import projects
from echokeep.sources.echoes import elevation
from echokeep.store.projects import GLOBAL


@operation(catch_up=False)
def candidates(app: App, request: ListCandidates) -> Candidates:
    found = projects.ensure(app, request.project)
    checked = elevation.checked_domain(app, found, request.domain)
    app.catch_up([found.id])
    return Candidates(checked, elevation.candidates(app, found), elevation.COMFORTABLE)


@operation(catch_up=False)
def elevate(app: App, request: Elevate) -> Elevated:
    offer = candidates(app, ListCandidates(project=request.project, domain=request.domain))
    offered = {entry.id: entry for entry in offer.candidates}
    if gone := [entry_id for entry_id in request.ids if entry_id not in offered]:
        raise EchokeepError("ENTRY_UNKNOWN", f"{gone[0]} is no longer a candidate", fix="Run the command again.")
    chosen = [offered[entry_id] for entry_id in request.ids]
    project = projects.require(app, request.project)
    result = elevation.elevate(app, project, chosen, offer.domain, past_limit=request.past_limit)
    app.catch_up([GLOBAL])
    return result
