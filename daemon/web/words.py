"""The page's plain words for the product's own."""

from datetime import UTC, datetime
from pathlib import Path

from echokeep.api.entries import Event

SOURCES = {
    "echo": "Agents' notes",
    "personal": "Personal notes",
    "instructions": "Instruction files",
    "personal_instructions": "Personal instructions",
    "claude": "Claude's memory",
    "decision": "Decision records",
    "team": "Teammates",
    "imported": "Imports",
    "beetl": "Bug sessions",
    "levelset": "Hand-over reports",
    "code": "The code",
    "session": "Session summaries",
    "prompt": "Prompts",
}
TIERS = {
    "etched": "Permanent",
    "notes": "Standing rule",
    "inscribed": "Lesson",
    "observations": "Observation",
    "traced": "Passing trace",
}
STATES = {"superseded": "Replaced", "deprecated": "Retired", "rejected": "Rejected", "missing": "Gone from its file"}
QUESTIONS = {
    "reversal": "A newer entry says otherwise",
    "rejected": "This rewords a text that you rejected",
    "unheeded": "An agent ignored this lesson",
    "guard": "An agent asks for a guard",
    "request": "An agent asks you to verify this",
    "conflict": "These contradict each other",
    "failure": "The same failure keeps coming up",
    "proposed": "An agent proposes a lesson",
    "expired": "Its end date has passed",
    "repeat": "These say the same",
    "shared": "Several projects learned this",
    "stale": "The code that it cites has changed",
}
ACCEPTING = {
    "reversal": "puts the newer entry in the older one's place",
    "expired": "retires the entry",
    "shared": "copies the first to the memory for all your projects",
}
MOMENTS = {
    "session-start": "At the start",
    "subagent-start": "At a subagent's start",
    "user-prompt-submit": "At a prompt",
    "pre-tool-use": "Before",
    "post-tool-use": "After",
    "post-tool-use-failure": "After the failure of",
}
TRIGGERS = {
    "command": "An agent runs",
    "path": "An agent touches",
    "text": "An edit writes",
    "error": "An error says",
    "prompt": "A prompt says",
}
LINKS = {
    ("supersedes", "out"): "Replaces",
    ("supersedes", "in"): "Replaced by",
    ("supports", "out"): "Supports",
    ("supports", "in"): "Supported by",
    ("elaborates", "out"): "Elaborates",
    ("elaborates", "in"): "Elaborated by",
}
CLIENTS = {"claude": "Claude Code", "codex": "Codex", "gemini": "Gemini CLI", "cursor": "Cursor"}
_HAPPENINGS: dict[tuple[str, str | None], str] = {
    ("created", "active"): "First read",
    ("verdict", "verified"): "Verified",
    ("verdict", "rejected"): "Rejected",
    ("verdict", "deprecated"): "Retired",
    ("verdict", None): "Verdict taken back",
    ("state", "active"): "Back in use",
    **{("state", state): f"Out of use: {name.lower()}" for state, name in STATES.items()},
    ("layer", "archival"): "Archived",
    ("layer", "semantic"): "Moved to long-term memory",
    ("layer", "episodic"): "Moved to recent memory",
    ("layer", "working"): "Moved to short-term memory",
    ("code", "stale"): "The code that it cites changed",
    ("code", "current"): "It fits the code again",
}
_UNITS = (("day", 86400), ("hour", 3600), ("minute", 60), ("second", 1))


def counted(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def duration(seconds: float) -> str:
    unit, length = next((each for each in _UNITS if seconds >= each[1]), _UNITS[-1])
    return counted(round(seconds / length), unit)


def local_time(stamp: str, pattern: str = "%Y-%m-%d %H:%M:%S") -> str:
    """The page's process and the browser are on one machine, and so in one time zone."""
    try:
        return datetime.fromisoformat(stamp).astimezone().strftime(pattern)
    except ValueError:  # a damaged line of the log
        return stamp


def relative_time(stamp: str) -> str:
    seconds = (datetime.fromisoformat(stamp).astimezone() - datetime.now(UTC)).total_seconds()
    if abs(seconds) < 60:
        return "in a moment" if seconds > 0 else "just now"
    if abs(seconds) > 14 * 86400:
        return local_time(stamp, "%Y-%m-%d")
    return f"in {duration(seconds)}" if seconds > 0 else f"{duration(-seconds)} ago"


def session_name(started: str) -> str:
    """For a session whose first request is not known."""
    return f"Session of {local_time(started, '%a %b %d, %H:%M')}"


def day(date: str) -> str:
    parsed = datetime.fromisoformat(date)
    return f"{parsed:%b} {parsed.day}"


def sentence(text: str) -> str:
    """Only a plain first word gets a capital: a path or a name from the code must stay as it is."""
    return text[:1].upper() + text[1:] if text.partition(" ")[0].rstrip(",:").isalpha() else text


def from_home(path: str) -> str:
    home = f"{Path.home()}/"
    return f"~/{path.removeprefix(home)}" if path.startswith(home) else path


def path_end(path: str) -> str:
    """For a list, where a long path would drown the text. Its last folder and its name tell most."""
    parts = path.split("/")
    return "/".join(["…", *parts[-2:]]) if len(path) > 48 and len(parts) > 3 else path


def happening(event: Event) -> str:
    """A line of the audit trail."""
    action = event.action.replace("_", " ").capitalize()
    return _HAPPENINGS.get((event.action, event.new), f"{action}: {event.new}" if event.new else action)
