"""The way in, adding a project, and undoing the last decision."""

import os
from pathlib import Path

from starlette.responses import RedirectResponse, Response

from daemon.client import send
from daemon.web.outcomes import Outcome
from daemon.web.visit import Visit, action, address_of, screen
from daemon.web.words import counted
from echokeep.api.projects import AddProjects


def start(visit: Visit) -> Response:
    """On to the innermost project around the folder that the command was run in, or else to the first."""
    if not visit.projects:
        return projects(visit)
    folder: Path = visit.request.app.state.folder
    checkouts = {checkout: each for each in visit.projects for checkout in (each.path, *each.worktrees)}
    around = (checkouts[parent] for parent in (folder, *folder.parents) if parent in checkouts)
    return RedirectResponse(address_of(next(around, visit.projects[0])), 303)


def projects(visit: Visit) -> Response:
    return visit.show("projects.html", folder=visit.request.app.state.folder)


def add_project(visit: Visit) -> Response:
    folder = visit.request.app.state.folder / os.path.expanduser(visit["folder"].strip())
    [added] = send(AddProjects(paths=[str(folder)])).projects
    outcome = Outcome(f"Added {added.path.name}, with {counted(added.entries, 'entry', 'entries')}.")
    return visit.go(outcome, address_of(added))


def undo(visit: Visit) -> Response:
    decision = visit.outcomes.find(visit.number("number") or 0)
    if not (decision and decision.undo):
        return visit.go(Outcome("That has been undone already, or lies too far back.", failed=True))
    requests, decision.undo = decision.undo, ()
    for request in requests:
        send(request)
    return visit.go(Outcome("Undone."), decision.origin)


ROUTES = (
    screen("/", start),
    screen("/projects", projects),
    action("/projects", add_project),
    action("/p/{project}/undo", undo),
)
