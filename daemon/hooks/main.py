"""`echokeep hook EVENT`. Exit code 2 blocks the agent, so every failure of ours exits 0 with nothing printed."""

import json
import os
import signal
import sys

from daemon.hooks import claude
from daemon.hooks.answering import reply_for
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
}
_MAX_INPUT_BYTES = 64 * 2**20


def _handle(event: str, payload: Payload) -> int:
    if event == "task-completed":
        from daemon.hooks.task_completed import handle

        return handle(payload)
    claude.say(event, reply_for(claude.event_of(event, payload)))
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
        payload["cwd"] = os.path.abspath(payload.get("cwd") or ".")
        code = _handle(event, payload)
        sys.stdout.flush()
    except Exception as error:
        # Claude Code keeps this for its debug log, and shows it to nobody.
        print(f"echokeep hook: {type(error).__name__}: {error}", file=sys.stderr)
        return 0
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
    return code
