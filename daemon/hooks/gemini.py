"""Gemini CLI's hooks, in and out."""

import json
import os
import re

from daemon.hooks import claude
from daemon.hooks.answering import reply_for
from daemon.hooks.exchange import Payload
from daemon.hooks.holding import reply_later, reply_with_held
from echokeep.api.hooks import HookEvent

TOOLS = {"run_shell_command": "Bash", "write_file": "Write", "replace": "Edit", "read_file": "Read"}
SUBAGENT_TOOL = "invoke_agent"


def _failure(response: Payload) -> str:
    """A command that fails is no error to Gemini CLI, which only ends its output with the exit code."""
    output = str(response.get("llmContent") or "").removeprefix("<untrusted_context>\n").removeprefix("Output: ")
    before, _, after = output.rpartition("\nExit Code: ")
    if before and (code := re.match(r"(-?\d+)(\n(Signal|Background PIDs|Process Group PGID|</untr).*)*\Z", after)):
        return f"Exit code {code[1]}\n{before}" if int(code[1]) else ""
    return str((response.get("error") or {}).get("message") or "")


def event_of(name: str, payload: Payload) -> HookEvent:
    event = claude.event_of(name, payload | {"tool_name": TOOLS.get(payload.get("tool_name", ""))}, "gemini")
    if event.prompt.startswith("<hook_context>"):  # what other hooks said at the session's start
        event.prompt = event.prompt.partition("</hook_context>")[2].lstrip()
    if name == "post-tool-use" and (error := _failure(payload.get("tool_response") or {})):
        event.event, event.error, event.edits, event.reads = "post-tool-use-failure", claude.text(error), (), ()
    return event


def _brief_subagent(event: HookEvent, arguments: Payload) -> Payload:
    """No hook runs at a subagent's start, but the one before the call may add to its prompt."""
    event.event, event.subagent = "subagent-start", os.urandom(8).hex()
    event.agents = (claude.text(arguments.get("agent_name"), 200),)
    context = reply_for(event).context
    # All of the arguments: they replace the model's, though the documentation says that they are merged.
    return {"tool_input": arguments | {"prompt": f"{arguments['prompt']}\n\n{context}"}} if context else {}


def answer(name: str, payload: Payload) -> None:
    event, fields = event_of(name, payload), {}
    if name == "pre-tool-use" and payload.get("tool_name") == SUBAGENT_TOOL:
        fields = _brief_subagent(event, payload["tool_input"])
    elif name in ("user-prompt-submit", "post-tool-use"):
        fields = {"additionalContext": context} if (context := reply_with_held(event)) else {}
    # The opening waits too: it would go in front of the prompt, and a resume drops a message that starts so.
    elif denial := reply_later(event):
        print(json.dumps({"decision": "deny", "reason": denial}))
    if fields:
        print(json.dumps({"hookSpecificOutput": {"hookEventName": payload.get("hook_event_name"), **fields}}))
