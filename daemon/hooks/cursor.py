"""Cursor's hooks, in and out. Written from its documentation, since it cannot run without an account."""

import json
import os

from daemon.hooks import claude
from daemon.hooks.exchange import Payload
from daemon.hooks.holding import reply_later, reply_with_held
from echokeep.api.hooks import HookEvent


def folder_of(payload: Payload) -> str:
    """`cwd` is often empty, and the hook itself runs in ~/.cursor. Of several roots, the file's own counts."""
    roots, arguments = payload.get("workspace_roots") or [], payload.get("tool_input") or {}
    around = (root for root in roots if str(arguments.get("file_path")).startswith(os.path.join(root, "")))
    return str(payload.get("cwd") or arguments.get("working_directory") or next(around, "") or roots[0])


def _failure(payload: Payload) -> str:
    if payload.get("failure_type") == "permission_denied":
        return ""
    if payload.get("tool_name") != "Shell" or not str(payload.get("tool_output")).startswith("{"):
        return str(payload.get("error_message") or "")
    result = json.loads(payload["tool_output"])
    printed = "".join(result.get(key) or "" for key in ("output", "stdout", "stderr"))
    return f"Exit code {result['exitCode']}\n{printed}" if result.get("exitCode") else ""


def event_of(name: str, payload: Payload) -> HookEvent:
    renamed = {
        "session_id": payload.get("conversation_id") or payload.get("session_id"),
        "tool_name": "Bash" if payload.get("tool_name") == "Shell" else payload.get("tool_name"),
        "error": _failure(payload),
    }
    event = claude.event_of(name, payload | renamed, "cursor")
    if event.error:
        event.event = "post-tool-use-failure"
    return event


def answer(name: str, payload: Payload) -> None:
    event = event_of(name, payload)
    if name in ("pre-tool-use", "pre-compact", "session-end"):
        # Never "allow", which would be echokeep granting a permission.
        if denial := reply_later(event):
            print(json.dumps({"permission": "deny", "user_message": denial, "agent_message": denial}))
    elif context := reply_with_held(event):
        going_on = {"continue": True} if name == "user-prompt-submit" else {}
        print(json.dumps({**going_on, "additional_context": context}))
