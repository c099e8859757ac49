"""The files that a client puts into a session's context by itself."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from echokeep.base import folders
from echokeep.base.errors import BadFile
from echokeep.base.files import read_text
from echokeep.memory.context import Context
from echokeep.sources.claude import layout
from echokeep.sources.instructions.catalog import IMPORT_DEPTH
from echokeep.sources.instructions.reader import Instructions
from echokeep.store import opening
from echokeep.store.projects import Project


class _Loads(NamedTuple):
    project: tuple[str, ...]  # globs
    otherwise: tuple[str, ...] = ()  # if none of the above exists
    besides: tuple[str, ...] = ()
    follows_imports: bool = False


_CLIENTS = {
    "claude": _Loads(
        ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"),
        otherwise=("AGENTS.md",),
        besides=(".claude/rules/**/*.md",),
        follows_imports=True,
    ),
    "codex": _Loads(("AGENTS.override.md",), otherwise=("AGENTS.md",)),
    "gemini": _Loads(("GEMINI.md", ".gemini/GEMINI.md"), follows_imports=True),
    "cursor": _Loads(("AGENTS.md", "CLAUDE.md", ".cursorrules", ".cursor/rules/**/*.md*")),
    "opencode": _Loads(("AGENTS.md",), otherwise=("CLAUDE.md",)),
}


def _found(root: Path, patterns: tuple[str, ...]) -> Iterator[Path]:
    for pattern in patterns:
        yield from root.glob(pattern)


def _loaded(root: Path, loads: _Loads) -> list[Path]:
    return [*(list(_found(root, loads.project)) or _found(root, loads.otherwise)), *_found(root, loads.besides)]


def _users_own(ctx: Context, client: str) -> Iterator[Path]:
    match client:
        case "claude":
            yield from _found(ctx.home.claude_dir, ("CLAUDE.md", "rules/**/*.md"))
        case "codex":
            yield from _loaded(Path(folders.from_variable("CODEX_HOME", "~/.codex")), _CLIENTS[client])
        case "gemini":
            yield Path(folders.from_variable("GEMINI_CLI_HOME", "~"), ".gemini", "GEMINI.md")
        case "opencode":
            yield ctx.home.claude_dir / "CLAUDE.md"


def _imports(ctx: Context, path: str) -> Iterator[str]:
    with suppress(BadFile):  # reported when the file is indexed
        text = read_text(Path(path), limit=ctx.settings.limits.file_bytes) or ""
        for written in Instructions.of(text).imports() if "@" in text else ():
            yield os.path.realpath(os.path.join(os.path.dirname(path), os.path.expanduser(written)))


def _memory_indexes(ctx: Context, project: Project) -> set[str]:
    """Claude Code loads the index of its own memory, and opens the other files only if it thinks of it."""
    with ctx.store.read() as db:
        paths = map(Path, opening.files_of_kind(db, project.id, layout.KIND))
    own = (path for path in paths if not path.is_relative_to(project.path) and "agent-memory" not in path.parts)
    return {str(path) for path in own if path.name == layout.INDEX}


def preloaded(ctx: Context, project: Project, client: str) -> set[str]:
    """Their real paths. They are those of the main checkout, where rules are indexed."""
    loads = _CLIENTS.get(client, _Loads(()))
    named = (*_loaded(project.path, loads), *_users_own(ctx, client))
    files = latest = set(map(os.path.realpath, named))
    for _ in range(IMPORT_DEPTH if loads.follows_imports else 0):
        latest = {each for path in latest for each in _imports(ctx, path)} - files
        files = files | latest
    return files | _memory_indexes(ctx, project) if client == "claude" else files
