"""Elevation."""

from dataclasses import dataclass

from daemon.app import App
from daemon.dispatch import operation
from echokeep import projects
from echokeep.echoes import elevation
from echokeep.errors import EchokeepError
from echokeep.memory.model import Entry
from echokeep.store.projects import GLOBAL


@dataclass
class Candidates:
    domain: str
    candidates: list[Entry]
    limit: int = elevation.COMFORTABLE


@operation("elevate.candidates", catch_up=False)
def candidates(app: App, *, project: str, domain: str | None = None) -> Candidates:
    found = projects.ensure(app, project)
    checked = elevation.checked_domain(app, found, domain)
    app.catch_up([found.id])
    return Candidates(checked, elevation.candidates(app, found))


@operation("elevate", catch_up=False)
def elevate(app: App, *, project: str, domain: str, ids: list[str], past_limit: bool = False) -> elevation.Elevated:
    offer = candidates(app, project=project, domain=domain)
    offered = {entry.id: entry for entry in offer.candidates}
    if gone := [entry_id for entry_id in ids if entry_id not in offered]:
        raise EchokeepError("ENTRY_UNKNOWN", f"{gone[0]} is no longer a candidate", fix="Run the command again.")
    chosen = [offered[entry_id] for entry_id in ids]
    result = elevation.elevate(app, projects.require(app, project), chosen, offer.domain, past_limit=past_limit)
    app.catch_up([GLOBAL])
    return result
