"""The name that a lead gave to a subagent or teammate of Claude Code, which most of its hook payloads leave out."""

import json
import os
from contextlib import suppress

from echokeep.api.hooks import HookEvent

# The first lines of a transcript may hold a hook's whole answer.
_HEAD_BYTES = 2**16


def _head(path: str) -> bytes:
    if not os.path.isfile(path):
        return b""
    with open(path, "rb") as file:
        return file.read(_HEAD_BYTES)


def given_names(event: HookEvent) -> list[str]:
    with suppress(OSError, ValueError, LookupError, TypeError):
        if event.subagent:
            notes = f"{event.transcript.removesuffix('.jsonl')}/subagents/agent-{event.subagent}.meta.json"
            return [str(json.loads(_head(notes))["name"])]
        # A teammate in a pane is a process of its own. Its transcript names it too, but is written a moment late.
        words = _head(f"/proc/{os.environ.get('CLAUDE_PID')}/cmdline").split(b"\0")
        if b"--agent-name" in words:
            return [words[words.index(b"--agent-name") + 1].decode()]
        for line in _head(event.transcript).split(b"\n"):
            if b'"teamName"' in line and (name := json.loads(line).get("agentName")):
                return [str(name)]
    return []
