"""What our plugin sends from opencode, which has no command hooks. The plugin is daemon/setup/opencode_plugin.js."""

import json

from daemon.hooks import claude
from daemon.hooks.answering import reply_for
from daemon.hooks.exchange import Payload
from daemon.hooks.patches import edits_in
from echokeep.api.hooks import HookEvent

_TOOLS = {"bash": "Bash", "write": "Write", "edit": "Edit", "read": "Read"}


def event_of(name: str, payload: Payload) -> HookEvent:
    tool, given = payload.get("tool_name", ""), payload.get("tool_input") or {}
    arguments = given | {"file_path": given.get("filePath"), "new_string": given.get("newString")}
    event = claude.event_of(name, payload | {"tool_name": _TOOLS.get(tool), "tool_input": arguments}, "opencode")
    if tool == "apply_patch":
        event.edits = edits_in(claude.text(given.get("patchText")), event.project)
    return event


def answer(name: str, payload: Payload) -> None:
    reply = reply_for(event_of(name, payload))
    if reply.context or reply.denial:
        print(json.dumps({"context": reply.context, "denial": reply.denial}))
