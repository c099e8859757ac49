"""Before an edit: a gated task's first write waits until its assumptions are declared."""

import os
from pathlib import Path

from daemon.hooks.gates import callers, is_wanted, ruling
from echokeep.api.hooks import HookEvent, HookReply, MayWrite
from echokeep.features.flame import roster


def may_write(event: HookEvent) -> HookReply:
    team, task = os.environ.get("ECHOKEEP_TEAM"), os.environ.get("ECHOKEEP_TASK")
    tasks = roster.writing(Path(event.project), callers(event.transcript, event.agents), team=team, task=task)
    # A run that crashed stays "active", so only the newest team that has a task for the agent counts.
    tasks = [each for each in tasks if each.team == tasks[0].team]
    if not tasks or any(each.has_passed_gate for each in tasks):
        return HookReply()
    own_files = {os.path.realpath(path) for each in tasks for path in each.files}
    if all(os.path.realpath(file) in own_files for file, _ in event.edits):
        return HookReply()
    if not is_wanted(tasks[0].team, "assumption_gate"):
        return HookReply()
    ids = list(dict.fromkeys(each.id for each in tasks))
    reply = ruling(MayWrite(project=event.project, team=tasks[0].team, tasks=ids))
    return HookReply(denial=reply.text) if reply.refused else HookReply(context=reply.text)
