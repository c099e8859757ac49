"""`echokeep hook EVENT`. Exit code 2 blocks the agent, so every failure of ours exits 0 with nothing printed."""

import json
import os
import signal
import sys

from daemon.hooks import claude
from daemon.hooks.exchange import Payload

# Each event has this many seconds.
DEADLINES = {
    "session-start": 1.5,
    "user-prompt-submit": 1.0,
    "post-tool-use": 1.0,
    "session-end": 1.0,
    "pre-tool-use": 1.5,
    "task-completed": 10.0,
    "post-tool-use-failure": 1.0,
    "subagent-start": 1.5,
    "pre-compact": 1.0,
    "subagent-stop": 10.0,
    "teammate-idle": 10.0,
    "stop": 10.0,
}
FINISHING = ("task-completed", "subagent-stop", "teammate-idle", "stop")
# Each has an adapter of that name here, with `answer(event, payload)`.
_CLIENTS = ("claude", "codex", "gemini", "opencode", "cursor")
_MAX_INPUT_BYTES = 64 * 2**20


def _client(arguments: list[str], payload: Payload) -> str:
    # Cursor also runs the hooks in Claude Code's settings, and older setups gave Codex the same lines.
    if "workspace_roots" in payload:
        return "cursor"
    unnamed = "codex" if "/rollout-" in str(payload.get("transcript_path")) else "claude"
    return next((word for word in (argument.rpartition("=")[2] for argument in arguments) if word in _CLIENTS), unnamed)


def _finish(event: str, client: str, payload: Payload) -> int:
    if event == "stop" and not os.environ.get("ECHOKEEP_TASK"):
        return 0
    from daemon.hooks.completion_gate import objection

    if not (reason := objection(claude.event_of(event, payload, client), payload)):
        return 0
    if client == "cursor":
        print(json.dumps({"followup_message": reason}))
        return 0
    print(reason, file=sys.stderr)
    return 2


def _handle(event: str, client: str, payload: Payload) -> int:
    if client == "cursor":
        from daemon.hooks.cursor import folder_of

        payload["cwd"] = folder_of(payload)
    payload["cwd"] = os.path.abspath(payload.get("cwd") or ".")
    if event in FINISHING:
        return _finish(event, client, payload)
    __import__(f"daemon.hooks.{client}", fromlist=["answer"]).answer(event, payload)
    return 0


def run_hook(arguments: list[str]) -> int:
    event = next((argument for argument in arguments if argument in DEADLINES), None)
    try:
        if not event:
            print(f"echokeep hook: name one of {', '.join(DEADLINES)}", file=sys.stderr)
            return 0
        signal.signal(signal.SIGALRM, lambda *_: os._exit(0))
        signal.setitimer(signal.ITIMER_REAL, DEADLINES[event])
        payload = json.loads(sys.stdin.buffer.read(_MAX_INPUT_BYTES).decode("utf-8-sig", "replace"))
        code = _handle(event, _client(arguments, payload), payload)
        sys.stdout.flush()
    except Exception as error:
        # Claude Code keeps this for its debug log, and shows it to nobody. Gemini CLI would show it.
        if "gemini" not in arguments:
            print(f"echokeep hook: {type(error).__name__}: {error}", file=sys.stderr)
        return 0
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
    return code
