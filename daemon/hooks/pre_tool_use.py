"""PreToolUse: a gated task's first write waits until its assumptions are declared."""

import os
from pathlib import Path

from daemon.hooks.exchange import Payload, answer
from daemon.hooks.gates import callers, is_wanted, ruling
from daemon.hooks.post_tool_use import edited_file
from echokeep.api.hooks import MayWrite
from echokeep.features.flame import roster


def handle(payload: Payload) -> int:
    if not (file := edited_file(payload)):
        return 0
    team, task = os.environ.get("ECHOKEEP_TEAM"), os.environ.get("ECHOKEEP_TASK")
    tasks = roster.writing(Path(payload["cwd"]), callers(payload), team=team, task=task)
    # A run that crashed stays "active", so only the newest team that has a task for the agent counts.
    tasks = [each for each in tasks if each.team == tasks[0].team]
    if not tasks or any(each.has_passed_gate for each in tasks):
        return 0
    if os.path.realpath(file) in {os.path.realpath(path) for each in tasks for path in each.files}:
        return 0
    if not is_wanted(tasks[0].team, "assumption_gate"):
        return 0
    ids = list(dict.fromkeys(each.id for each in tasks))
    reply = ruling(MayWrite(project=payload["cwd"], team=tasks[0].team, tasks=ids))
    if reply.refused:
        answer("PreToolUse", permissionDecision="deny", permissionDecisionReason=reply.text)
    elif reply.text:
        # No decision: "allow" would skip the user's own permission prompt.
        answer("PreToolUse", additionalContext=reply.text)
    return 0
