"""Claude Code's hook JSON, in and out. The other clients' is close to it, so their adapters start from here."""

import json
import os

from daemon.hooks.answering import reply_for
from daemon.hooks.exchange import Payload
from echokeep.api.hooks import HookEvent, HookReply

EDITING_TOOLS = ("Write", "Edit", "MultiEdit", "NotebookEdit")
# Far past any text that is typed or pasted, and within what the socket takes.
_MAX_TEXT = 1_200_000


def text(value: object, limit: int = _MAX_TEXT) -> str:
    return str(value or "")[:limit].encode(errors="replace").decode()


def _new_text(arguments: Payload) -> str:
    parts = arguments.get("edits") or [arguments]
    return text("\n".join(part.get(key) or "" for part in parts for key in ("new_string", "content", "new_source")))


def event_of(name: str, payload: Payload, client: str = "claude") -> HookEvent:
    tool, arguments = payload.get("tool_name"), payload.get("tool_input") or {}
    file = arguments.get("file_path") or arguments.get("notebook_path")
    files = (os.path.join(payload["cwd"], file),) if file else ()
    names = (os.environ.get("ECHOKEEP_AGENT"), payload.get("teammate_name"), payload.get("agent_type"))
    return HookEvent(
        event=name,
        project=payload["cwd"],
        client=client,
        session=text(payload.get("session_id"), 100),
        subagent=text(payload.get("agent_id"), 100),
        agents=tuple(text(name, 200) for name in names if name),
        afresh=payload.get("source") in ("clear", "compact"),
        prompt=text(payload.get("prompt")),
        command=text(arguments.get("command")) if tool == "Bash" else "",
        edits=tuple((path, _new_text(arguments).strip("\n")) for path in files if tool in EDITING_TOOLS),
        reads=files if tool == "Read" else (),
        error="" if payload.get("is_interrupt") else text(payload.get("error")),
        transcript=text(payload.get("transcript_path")),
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


def answer(name: str, payload: Payload) -> None:
    event = event_of(name, payload)
    if event.edits or name == "subagent-start":
        from daemon.hooks.teammates import given_names

        event.agents = (*given_names(event), *event.agents)
    say(name, reply_for(event))
