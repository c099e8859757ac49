"""Codex's hooks. They have Claude Code's shape, but edits are patches, and a command's outcome is not in them."""

import json
import os

from daemon.hooks import claude
from daemon.hooks.answering import reply_for
from daemon.hooks.exchange import Payload
from daemon.hooks.patches import edits_in
from echokeep.api.hooks import HookEvent

# A record holds the command's output, of which Codex keeps at most 1 MiB.
_TAIL_BYTES = 2**22


def _record_of(call: object, transcript: str) -> Payload:
    """What the transcript says of a command that has just ended; empty if it does not say."""
    if not (call and os.path.isfile(transcript)):
        return {}
    with open(transcript, "rb") as file:
        file.seek(max(0, os.path.getsize(transcript) - _TAIL_BYTES))
        tail = file.read()
    found = tail.rfind(f'"CommandExecution","id":{json.dumps(call)}'.encode())
    end = tail.find(b"\n", found)
    if found < 0 or end < 0:
        return {}
    try:
        return dict(json.loads(tail[tail.rfind(b"\n", 0, found) + 1 : end])["payload"]["item"])
    except (ValueError, LookupError):  # the tail starts inside the line, or the format has changed
        return {}


def event_of(name: str, payload: Payload) -> HookEvent:
    event = claude.event_of(name, payload, "codex")
    if payload.get("tool_name") == "apply_patch":
        event.edits = edits_in(claude.text(payload["tool_input"].get("command")), event.project)
    elif name == "post-tool-use" and event.command:
        record = _record_of(payload.get("tool_use_id"), event.transcript)
        if code := record.get("exit_code"):
            event.event = "post-tool-use-failure"
            event.error = claude.text(f"Exit code {code}\n{payload.get('tool_response') or ''}")
        else:
            # Its models read files with `cat` and `sed`, and Codex works out which.
            steps = record.get("parsed_cmd") or ()
            event.reads = tuple(os.path.join(event.project, s["path"]) for s in steps if s.get("type") == "read")
    return event


def answer(name: str, payload: Payload) -> None:
    claude.say(name, reply_for(event_of(name, payload)))
