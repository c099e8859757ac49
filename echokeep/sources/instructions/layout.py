"""Where each client looks for its instructions."""

import re
from collections.abc import Iterator
from pathlib import Path

from echokeep.base import folders
from echokeep.base.home import Home

SHARED = "instructions"
PERSONAL = "personal_instructions"

# Relative to any folder of a project, which is then their scope.
PATTERNS = {
    SHARED: (
        ".claude/CLAUDE.md",
        ".claude/rules/**/*.md",
        ".cursor/rules/**/*.mdc",
        ".cursor/rules/**/*.md",
        ".github/copilot-instructions.md",
        ".github/instructions/**/*.md",
        ".gemini/GEMINI.md",
        "AGENTS.md",
        "AGENTS.override.md",
        "CLAUDE.md",
        "GEMINI.md",
        ".cursorrules",
    ),
    PERSONAL: (".claude/CLAUDE.local.md", "CLAUDE.local.md"),
}


def _expression(pattern: str) -> str:
    # Below the top, `docs/agents.md` is a page about agents: the clients want the name in capitals.
    name = re.escape(pattern).replace(r"\*\*/", "(?:.+/)?").replace(r"\*", "[^/]*")
    if "/" in pattern:
        return f"(?i:{name})"
    return f"(?:^(?i:{name})|{name.removesuffix('md')}{'(?i:md)' if name.endswith('md') else ''})"


_FILES = {kind: re.compile(f"(?:^|(?<=/))(?:{'|'.join(map(_expression, its))})$") for kind, its in PATTERNS.items()}


def classify(path: str) -> tuple[str, str] | None:
    """For a path in a checkout: the kind of instruction file that it is, and the folder that it applies to."""
    for kind in (PERSONAL, SHARED):
        if found := _FILES[kind].search(path):
            return kind, path[: found.start()].rstrip("/")
    return None


def user_patterns(home: Home) -> Iterator[tuple[Path, tuple[str, ...]]]:
    """The files that apply to all of a person's projects."""
    yield home.claude_dir, ("CLAUDE.md", "rules/**/*.md")
    yield Path(folders.from_variable("CODEX_HOME", "~/.codex")), ("AGENTS.md", "AGENTS.override.md")
    yield Path(folders.from_variable("GEMINI_CLI_HOME", "~"), ".gemini"), ("GEMINI.md",)
