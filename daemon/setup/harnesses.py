"""The harnesses: how each is found, and which of its files get what."""

import os
import shutil
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from daemon.hooks.main import DEADLINES
from daemon.setup.config_file import Edit
from daemon.setup.hook_groups import add_hooks, remove_hooks
from daemon.setup.servers import add_server, remove_server
from echokeep.base.home import Home

# Codex reads these two as Claude Code does. Its edits arrive as patches, and it has no event for a finished task.
_CODEX_EVENTS = ("session-start", "user-prompt-submit")


class Part(NamedTuple):
    what: str
    path: Path
    add: Edit
    remove: Edit
    within: Path | None = None  # a file in a repository must not lead us to write elsewhere


class Harness(NamedTuple):
    name: str
    found: bool
    parts: tuple[Part, ...]
    advice: str  # what is left for the person to do after a change


def _found(places: Iterable[Path], *programs: str) -> bool:
    return any(map(os.path.exists, places)) or any(map(shutil.which, programs))


def _server(path: Path, key: str, *, rune: bool, project: Path | None = None) -> Part:
    arguments = ["--project", str(project)] if project else []
    add = partial(add_server, key=key, rune=rune, arguments=arguments, typed=path.suffix == ".json")
    return Part("MCP server", path, add, partial(remove_server, key=key), project)


def _hooks(path: Path, events: Iterable[str]) -> Part:
    return Part("hooks", path, partial(add_hooks, events=events), remove_hooks)


def harnesses(home: Home, projects: Sequence[Path], *, rune: bool) -> list[Harness]:
    """The user's own files wherever a harness allows: they name paths on this machine, and serve every worktree."""
    user = Path.home()
    claude_state = (home.claude_dir if os.environ.get("CLAUDE_CONFIG_DIR") else user) / ".claude.json"
    codex = Path(os.environ.get("CODEX_HOME") or user / ".codex").expanduser().absolute()
    return [
        Harness(
            "Claude Code",
            _found((home.claude_dir, claude_state), "claude"),
            (_server(claude_state, "mcpServers", rune=rune), _hooks(home.claude_dir / "settings.json", DEADLINES)),
            "Start a new Claude Code session.",
        ),
        # Cursor does not say in which folder it starts a server, so the entry has to name the project.
        Harness(
            "Cursor",
            _found((folder / ".cursor" for folder in (user, *projects)), "cursor", "cursor-agent"),
            tuple(_server(p / ".cursor" / "mcp.json", "mcpServers", rune=rune, project=p) for p in projects),
            "Enable the server in Cursor, and keep .cursor/mcp.json out of git: its paths are this machine's.",
        ),
        Harness(
            "Codex",
            _found((codex,), "codex"),
            (_server(codex / "config.toml", "mcp_servers", rune=rune), _hooks(codex / "hooks.json", _CODEX_EVENTS)),
            "Run /hooks in Codex and trust the hooks; it skips them until then.",
        ),
    ]
