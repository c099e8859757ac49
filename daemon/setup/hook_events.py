"""Which of each client's events run which of our hooks, and for which tools."""

import math
from typing import NamedTuple

from daemon.hooks import claude, gemini
from daemon.hooks.gates import CHILD_SECONDS
from daemon.hooks.main import DEADLINES, FINISHING

# A hook's own deadline starts once Python is up; the client's timeout is only a backstop.
_START_SECONDS = 2


class Hook(NamedTuple):
    name: str  # the client's for the event
    event: str  # ours
    matcher: str = ""

    @property
    def seconds(self) -> int:
        # With no daemon, a gate or a guard waits for a child process.
        child = CHILD_SECONDS if self.event in ("pre-tool-use", *FINISHING) else 0
        return math.ceil(DEADLINES[self.event] + child) + _START_SECONDS


def _same_names(*left_out: str, **matchers: str) -> list[Hook]:
    names = {event.title().replace("-", ""): event for event in DEADLINES if event not in left_out}
    return [Hook(name, event, matchers.get(name, "")) for name, event in names.items()]


_EDITS = "|".join(claude.EDITING_TOOLS)
_GEMINI_ACTIONS = "|".join(tool for tool, kind in gemini.TOOLS.items() if kind != "Read")

HOOKS = {
    "claude": _same_names(PreToolUse=f"Bash|{_EDITS}", PostToolUse=f"Bash|Read|{_EDITS}", PostToolUseFailure="Bash"),
    "codex": _same_names(
        "task-completed",
        "post-tool-use-failure",
        "teammate-idle",
        PreToolUse="Bash|apply_patch",
        PostToolUse="Bash|apply_patch",
    ),
    "gemini": [
        Hook("SessionStart", "session-start"),
        Hook("BeforeAgent", "user-prompt-submit"),
        Hook("BeforeTool", "pre-tool-use", f"^({_GEMINI_ACTIONS}|{gemini.SUBAGENT_TOOL})$"),
        Hook("AfterTool", "post-tool-use", f"^({'|'.join(gemini.TOOLS)})$"),
        # With the trigger `auto` it fires before every request, whether or not anything is compressed.
        Hook("PreCompress", "pre-compact", "manual"),
        Hook("AfterAgent", "stop"),
        Hook("SessionEnd", "session-end"),
    ],
    "opencode": _same_names(*FINISHING, "session-end"),
    "cursor": [
        Hook("sessionStart", "session-start"),
        Hook("beforeSubmitPrompt", "user-prompt-submit"),
        Hook("preToolUse", "pre-tool-use", "Shell|Write"),
        Hook("postToolUse", "post-tool-use", "Shell|Read|Write"),
        Hook("postToolUseFailure", "post-tool-use-failure", "Shell"),
        Hook("preCompact", "pre-compact"),
        Hook("stop", "stop"),
        Hook("sessionEnd", "session-end"),
    ],
}
