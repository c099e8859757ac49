"""Scoring a gated task's report: when the task is marked complete, and when its agent stops."""

import os
from pathlib import Path

from daemon.hooks.exchange import Payload
from daemon.hooks.gates import callers, is_wanted, ruling
from daemon.hooks.teammates import given_names
from echokeep.api.hooks import HookEvent, MayComplete, MayCompleteEmpty
from echokeep.base.files import read_text
from echokeep.features.flame import roster
from echokeep.features.flame.tasks import Task

_MAX_DESCRIPTION = 2**20
# An agent that cannot finish, or that waits for another, has to be able to stop.
_REFUSED_STOPS, _REFUSED_STOPS_BEFORE_START = 3, 1


def _objection(request: MayComplete | MayCompleteEmpty) -> str:
    reply = ruling(request)
    return reply.text if reply.refused else ""


def _at_completion(event: HookEvent, agents: list[str], payload: Payload) -> str:
    given_team, given_task = os.environ.get("ECHOKEEP_TEAM"), os.environ.get("ECHOKEEP_TASK")
    named = str(payload.get("team_name") or "")
    # Newer versions make up a team name from the session, which says nothing.
    team = given_team or (None if named.startswith("session-") else named)
    description = str(payload.get("task_description") or "")
    task_id = given_task or str(payload.get("task_id") or "")
    task = roster.completing(Path(event.project), [] if given_task and team else agents, team=team, task=task_id)
    if task and is_wanted(task.team):
        return _objection(
            MayComplete(
                project=event.project,
                team=task.team,
                task=task.id,
                agent=next(iter(agents), None),
                lead=not given_team and (roster.LEAD in agents or not (agents or task.reports(None))),
                description=description[:_MAX_DESCRIPTION].encode(errors="replace").decode(),
            )
        )
    subject = payload.get("task_subject")
    if isinstance(subject, str) and not (subject + description).strip():
        return _objection(MayCompleteEmpty(project=event.project))
    return ""


def _task_in_hand(event: HookEvent, agents: list[str]) -> Task | None:
    folder, team, given = Path(event.project), os.environ.get("ECHOKEEP_TEAM"), os.environ.get("ECHOKEEP_TASK")
    if event.event == "stop":
        return roster.completing(folder, [], team=team, task=given) if team and given else None
    if not agents or roster.LEAD in agents:
        return None
    # A reviewer owns no task in the plan, and its report goes by its name.
    task = roster.completing(folder, agents, team=team, task=agents[0])
    return task if task and (task.id != agents[0] or task.reports(agents[0])) else None


def _at_stop(event: HookEvent, agents: list[str]) -> str:
    task = _task_in_hand(event, agents)
    if not task or task.accepted_marker.exists() or not is_wanted(task.team, "completion_gate"):
        return ""
    tally = task.signals / f"{task.id}.flame-refused-stops"
    refused = len(read_text(tally, limit=100) or "")
    request = MayComplete(project=event.project, team=task.team, task=task.id, agent=next(iter(agents), None))
    objection = _objection(request)
    if not objection or refused >= (_REFUSED_STOPS if task.has_passed_gate else _REFUSED_STOPS_BEFORE_START):
        return ""
    task.mark(tally, "x" * (refused + 1))
    return objection


def objection(event: HookEvent, payload: Payload) -> str:
    """Why the agent has to go on; empty if it may finish."""
    agents = callers(event.transcript, [*given_names(event), *event.agents])
    return _at_completion(event, agents, payload) if event.event == "task-completed" else _at_stop(event, agents)
