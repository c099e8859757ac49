"""PostToolUse: note the file that the session edited."""

import os

from daemon.hooks.exchange import Payload, ask, session_of
from echokeep.api.hooks import FileEdited

EDITING_TOOLS = ("Write", "Edit", "MultiEdit", "NotebookEdit")


def edited_file(payload: Payload) -> str | None:
    """The absolute path of the file that a tool call writes, if it writes one."""
    arguments = payload.get("tool_input") or {}
    file = arguments.get("file_path") or arguments.get("notebook_path")
    return os.path.join(payload["cwd"], file) if file and payload.get("tool_name") in EDITING_TOOLS else None


def handle(payload: Payload) -> int:
    if file := edited_file(payload):
        ask(FileEdited(project=payload["cwd"], session=session_of(payload), file=file))
    return 0
