"""Where each client keeps its transcripts, and which project a transcript belongs to."""

import os
import shlex
from collections.abc import Iterator
from contextlib import suppress
from fnmatch import fnmatchcase
from hashlib import sha256
from pathlib import Path

from echokeep.api.history import Client
from echokeep.base.checkouts import pointer_line
from echokeep.base.folders import from_variable
from echokeep.features.history.sql import switches
from echokeep.memory import projects
from echokeep.memory.context import Context
from echokeep.memory.source import Target
from echokeep.sources.claude.layout import folder_pattern, projects_folder
from echokeep.store.projects import Project, by_id

# The kind of each client's observations.
KINDS: dict[Client, str] = {
    "claude": "claude_transcript",
    "codex": "codex_transcript",
    "gemini": "gemini_transcript",
    "opencode": "opencode_transcript",
}
_RESUME: dict[Client, str] = {
    "claude": "claude --resume",
    "codex": "codex resume",
    "gemini": "gemini --resume",
    "opencode": "opencode --session",
}


def resume_command(client: Client, session: str, folder: str) -> str:
    return f"cd {shlex.quote(folder)} && {_RESUME[client]} {shlex.quote(session)}"


def watch(ctx: Context, project: Project | None) -> Iterator[Target]:
    """Transcripts are the user's files: most say only inside which project they belong to."""
    if project or not (checkouts := [folder for one in with_history(ctx) for folder in one.checkouts]):
        return
    # A session that began in a subfolder has a longer name, as has one in a neighbour such as `app-two`.
    names = {folder_pattern(str(checkout)) + ending for checkout in checkouts for ending in ("", "-*")}
    files = ("*.jsonl", "*/subagents/**/agent-*.jsonl")
    yield Target(
        KINDS["claude"], projects_folder(ctx.home), tuple(f"{name}/{file}" for name in names for file in files)
    )
    codex = Path(from_variable("CODEX_HOME", "~/.codex"))
    yield Target(KINDS["codex"], codex, ("sessions/**/rollout-*.jsonl", "archived_sessions/rollout-*.jsonl"))
    gemini = Path(from_variable("GEMINI_CLI_HOME", "~"), ".gemini", "tmp")
    yield Target(KINDS["gemini"], gemini, ("*/chats/session-*.jsonl", "*/chats/session-*.json", "*/chats/*/*.jsonl"))
    opencode = Path(from_variable("XDG_DATA_HOME", "~/.local/share"), "opencode")
    yield Target(KINDS["opencode"], opencode, ("opencode*.db", "opencode*.db-wal"))


def is_watched(ctx: Context, client: Client, transcript: Path) -> bool:
    """False once its project's history is off, or the client's folder has been moved."""
    target = next((target for target in watch(ctx, None) if target.kind == KINDS[client]), None)
    if not (target and transcript.is_relative_to(target.root)):
        return False
    folder = transcript.relative_to(target.root).parts[0].lower()
    return client != "claude" or any(fnmatchcase(folder, each.partition("/")[0].lower()) for each in target.patterns)


def with_history(ctx: Context) -> list[Project]:
    with ctx.store.read() as db:
        return [project for pk in switches.enabled(db) if (project := by_id(db, pk))]


def project_at(ctx: Context, folder: str) -> Project | None:
    """The registered project around a folder that a transcript names, which may be any text."""
    with suppress(OSError, ValueError, RuntimeError):
        return projects.find(ctx, folder) if os.path.isabs(folder) else None
    return None


def project_of(ctx: Context, client: Client, transcript: Path, folder: str) -> Project | None:
    """By the session's own folder. One of Claude Code's that was brought from elsewhere goes by where it was put."""
    found = project_at(ctx, folder)
    if found or client != "claude":
        return found
    name = transcript.relative_to(projects_folder(ctx.home)).parts[0]
    if fnmatchcase(name, folder_pattern(folder)):
        return None
    named = (one for one in with_history(ctx) for checkout in one.checkouts if folder_pattern(str(checkout)) == name)
    return next(named, None)


def gemini_folder(ctx: Context, transcript: Path) -> str:
    """Gemini CLI notes the folder beside the chats. Older versions gave only its hash, in the path and in the file."""
    place = next(folder.parent for folder in transcript.parents if folder.name.lower() == "chats")
    if noted := pointer_line(str(place / ".project_root")):
        return noted
    clues = place.name + pointer_line(str(transcript))[:300]
    checkouts = (checkout for project in with_history(ctx) for checkout in project.checkouts)
    return next((str(checkout) for checkout in checkouts if sha256(bytes(checkout)).hexdigest() in clues), "")
