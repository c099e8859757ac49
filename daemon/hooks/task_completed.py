"""TaskCompleted: score a gated task's report. Exit code 2 is this event's only way to refuse."""

import os
import sys
from pathlib import Path

from daemon.hooks.exchange import Payload, agent_names
from daemon.hooks.gates import callers, is_wanted, ruling
from echokeep.api.hooks import MayComplete, MayCompleteEmpty, Ruling
from echokeep.features.flame import roster

_MAX_DESCRIPTION = 2**20


def _ruling(payload: Payload) -> Ruling | None:
    given_team, given_task = os.environ.get("ECHOKEEP_TEAM"), os.environ.get("ECHOKEEP_TASK")
    named = str(payload.get("team_name") or "")
    # Newer versions make up a team name from the session, which says nothing.
    team = given_team or (None if named.startswith("session-") else named)
    agents = callers(str(payload.get("transcript_path") or ""), agent_names(payload))
    description = str(payload.get("task_description") or "")
    folder, task_id = Path(payload["cwd"]), given_task or str(payload.get("task_id") or "")
    task = roster.completing(folder, [] if given_task and team else agents, team=team, task=task_id)
    if task and is_wanted(task.team):
        return ruling(
            MayComplete(
                project=payload["cwd"],
                team=task.team,
                task=task.id,
                agent=next(iter(agents), None),
                lead=not given_team and (roster.LEAD in agents or not (agents or task.reports(None))),
                description=description[:_MAX_DESCRIPTION].encode(errors="replace").decode(),
            )
        )
    subject = payload.get("task_subject")
    if isinstance(subject, str) and not (subject + description).strip():
        return ruling(MayCompleteEmpty(project=payload["cwd"]))
    return None


def handle(payload: Payload) -> int:
    reply = _ruling(payload)
    if not (reply and reply.refused):
        return 0
    print(reply.text, file=sys.stderr)
    return 2
