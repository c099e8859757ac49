"""The harnesses: how each is found, and which of its files get what."""

import json
import os
import shutil
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from daemon.setup import permissions
from daemon.setup.config_file import Edit, read_table
from daemon.setup.hook_events import HOOKS
from daemon.setup.hook_groups import add_hooks, remove_hooks
from daemon.setup.launch import hook_command
from daemon.setup.servers import add_server, remove_server, server_name
from echokeep.base.home import Home

SERVER, HOOKS_PART, PERMISSION = "MCP server", "hooks", "permission for its tools"


class Choices(NamedTuple):
    rune: bool = False
    tools: str | None = None  # None keeps what an entry has, and gives a new one `auto`
    allow: bool = True


class Part(NamedTuple):
    what: str
    path: Path
    add: Edit | str
    remove: Edit | str
    within: Path | None = None  # a file in a repository must not lead us to write elsewhere


class Harness(NamedTuple):
    name: str
    client: str  # as `--client` has it
    found: bool
    parts: Sequence[Part]
    advice: str  # what is left for the person to do after a change


def _found(places: Iterable[Path], *programs: str) -> bool:
    return any(map(os.path.exists, places)) or any(map(shutil.which, programs))


def _folder(variable: str, default: Path) -> Path:
    return Path(os.environ.get(variable) or default).expanduser().absolute()


def _server(client: str, path: Path, key: str, kind: str | None, choices: Choices, project: Path | None = None) -> Part:
    arguments = ["--client", client, *(["--project", str(project)] if project else [])]
    add = partial(add_server, key=key, rune=choices.rune, arguments=arguments, kind=kind, tools=choices.tools)
    return Part(SERVER, path, partial(add, deferred=client == "claude"), partial(remove_server, key=key), project)


def _hooks(client: str, path: Path) -> Part:
    return Part(HOOKS_PART, path, partial(add_hooks, client=client), remove_hooks)


def _claude(home: Home, choices: Choices) -> Harness:
    state = (home.claude_dir if os.environ.get("CLAUDE_CONFIG_DIR") else Path.home()) / ".claude.json"
    settings = home.claude_dir / "settings.json"
    parts = [_server("claude", state, "mcpServers", "stdio", choices), _hooks("claude", settings)]
    if choices.allow:
        name = server_name(read_table(state).get("mcpServers"), rune=choices.rune)
        allow = partial(permissions.allow_in_claude, server=name)
        parts.append(Part(PERMISSION, settings, allow, permissions.disallow_in_claude))
    found = _found((home.claude_dir, state), "claude")
    return Harness("Claude Code", "claude", found, parts, "Start a new Claude Code session.")


def _cursor(projects: Sequence[Path], choices: Choices) -> Harness:
    # Cursor does not say in which folder it starts a server, so the entry has to name the project.
    servers = [_server("cursor", p / ".cursor" / "mcp.json", "mcpServers", "stdio", choices, p) for p in projects]
    return Harness(
        "Cursor",
        "cursor",
        _found((folder / ".cursor" for folder in (Path.home(), *projects)), "cursor", "cursor-agent"),
        [*servers, _hooks("cursor", Path.home() / ".cursor" / "hooks.json")],
        "Enable the server in Cursor, and keep .cursor/mcp.json out of git: its paths are this machine's.",
    )


def _codex(choices: Choices) -> Harness:
    folder = _folder("CODEX_HOME", Path.home() / ".codex")
    parts = [
        _server("codex", folder / "config.toml", "mcp_servers", None, choices),
        _hooks("codex", folder / "hooks.json"),
    ]
    advice = "Run /hooks in Codex and trust the hooks; it skips them until then."
    return Harness("Codex", "codex", _found((folder,), "codex"), parts, advice)


def _gemini(choices: Choices) -> Harness:
    folder = _folder("GEMINI_CLI_HOME", Path.home()) / ".gemini"
    settings = folder / "settings.json"
    parts = [_server("gemini", settings, "mcpServers", None, choices), _hooks("gemini", settings)]
    if choices.allow:
        policy = permissions.gemini_policy(server_name(read_table(settings).get("mcpServers"), rune=choices.rune))
        parts.append(Part(PERMISSION, folder / "policies" / "echokeep.toml", policy, ""))
    advice = "Start a new Gemini CLI session; it runs servers and hooks only in a folder that you trust."
    return Harness("Gemini CLI", "gemini", _found((folder,), "gemini"), parts, advice)


def _opencode(choices: Choices) -> Harness:
    folder = _folder("XDG_CONFIG_HOME", Path.home() / ".config") / "opencode"
    lines = {hook.event: [hook_command(hook.event, "opencode"), hook.seconds] for hook in HOOKS["opencode"]}
    template = Path(__file__).with_name("opencode_plugin.js").read_text()
    plugin = template.replace("const HOOKS = {}", f"const HOOKS = {json.dumps(lines, indent=2)}")
    parts = [
        _server("opencode", folder / "opencode.json", "mcp", "local", choices),
        Part(HOOKS_PART, folder / "plugins" / "echokeep.js", plugin, ""),
    ]
    return Harness("opencode", "opencode", _found((folder,), "opencode"), parts, "Start opencode again.")


def harnesses(home: Home, projects: Sequence[Path], choices: Choices) -> list[Harness]:
    """The user's own files wherever a harness allows: they name paths on this machine, and serve every worktree."""
    return [_claude(home, choices), _cursor(projects, choices), _codex(choices), _gemini(choices), _opencode(choices)]
