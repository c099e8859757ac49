"""Claude Code's hook JSON, in and out."""

import json
import os

from daemon.hooks.exchange import Payload, agent_names
from echokeep.api.hooks import HookEvent, HookReply

EDITING_TOOLS = ("Write", "Edit", "MultiEdit", "NotebookEdit")
# Far past any text that is typed or pasted, and within what the socket takes.
_MAX_TEXT = 1_200_000


def _text(value: object, limit: int = _MAX_TEXT) -> str:
    return str(value or "")[:limit].encode(errors="replace").decode()


def _new_text(arguments: Payload) -> str:
    parts = arguments.get("edits") or [arguments]
    return _text("\n".join(part.get(key) or "" for part in parts for key in ("new_string", "content", "new_source")))


def event_of(name: str, payload: Payload) -> HookEvent:
    tool, arguments = payload.get("tool_name"), payload.get("tool_input") or {}
    file = arguments.get("file_path") or arguments.get("notebook_path")
    files = (os.path.join(payload["cwd"], file),) if file else ()
    return HookEvent(
        event=name,
        project=payload["cwd"],
        session=_text(payload.get("session_id"), 100),
        subagent=_text(payload.get("agent_id"), 100),
        agents=tuple(agent_names(payload)),
        afresh=payload.get("source") in ("clear", "compact"),
        prompt=_text(payload.get("prompt")),
        command=_text(arguments.get("command")) if tool == "Bash" else "",
        edits=tuple((path, _new_text(arguments).strip("\n")) for path in files if tool in EDITING_TOOLS),
        reads=files if tool == "Read" else (),
        error="" if payload.get("is_interrupt") else _text(payload.get("error")),
        transcript=_text(payload.get("transcript_path")),
    )


def say(name: str, reply: HookReply) -> None:
    if reply.denial:
        fields = {"permissionDecision": "deny", "permissionDecisionReason": reply.denial}
    elif reply.context:
        # No decision: "allow" would skip the user's own permission prompt.
        fields = {"additionalContext": reply.context}
    else:
        return
    print(json.dumps({"hookSpecificOutput": {"hookEventName": name.title().replace("-", ""), **fields}}))
