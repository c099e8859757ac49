"""Indexing one echo file as it is now."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from echokeep.base.errors import BadFile
from echokeep.base.files import read_bytes
from echokeep.base.findings import Finding
from echokeep.memory.context import Context
from echokeep.memory.source import Reading, Target
from echokeep.model import leaks
from echokeep.model.entries import Proposal, Rank
from echokeep.sources.echoes import layout
from echokeep.sources.echoes.parsing import Bookmark, Parsed, Terms, parse
from echokeep.sources.echoes.read_ahead import ReadAhead
from echokeep.store import files, projects
from echokeep.store.projects import Project
from echokeep.store.queue import Observation

KIND = "echo"
PERSONAL = "personal"
_FIXES = {
    "SECRET_IN_FILE": leaks.FIX,
    "FILE_NOT_UTF8": "Correct that line, and save the file as UTF-8.",
    "ENTRY_UNCLEAR": "Correct the entry; docs/formats.md shows the shapes.",
    "ENTRY_TRUNCATED": "Split the entry, or raise `limits.entry_bytes` in config.toml.",
    "NO_ENTRIES": "Start each entry with a line such as `## Inscribed — Title (2026-03-11)`.",
}


def watch(ctx: Context, project: Project | None) -> Iterator[Target]:
    if not project:
        yield Target(KIND, ctx.home.claude_dir, layout.GLOBAL_FILES)
        return
    for checkout in project.checkouts:
        yield Target(KIND, checkout, layout.PROJECT_FILES, project.id)


def watch_personal(ctx: Context, project: Project | None) -> Iterator[Target]:
    if project:
        yield Target(PERSONAL, layout.personal_folder(ctx.home, project.path), layout.PERSONAL_FILES, project.id)


def is_watched(ctx: Context, project: Project | None, path: Path) -> bool:
    """False in a folder that git no longer lists as a worktree."""
    echoes = layout.role_folder(path).parent
    return (
        not project
        or echoes.parents[1] in project.checkouts
        or echoes == layout.personal_folder(ctx.home, project.path)
    )


def read_file(ctx: Context, project: Project | None, path: Path) -> bytes:
    """The bytes of a project's echo file, or (None) of a global one. Empty if it is gone."""
    folder = layout.role_folder(path)
    within = folder.parent if project else ctx.home.global_echoes
    data = read_bytes(path, limit=ctx.settings.limits.file_bytes, setting="limits.file_bytes", within=within)
    if data is not None and not layout.ROLE.fullmatch(folder.name) and project:
        raise BadFile(
            "ROLE_INVALID",
            "a role's name holds only letters, digits, `_` and `-`",
            fix="Rename the folder.",
            path=path,
        )
    return data or b""


def parse_file(ctx: Context, project: Project | None, path: Path, last: Bookmark | None) -> Parsed:
    data = read_file(ctx, project, path) if is_watched(ctx, project, path) else b""
    terms = _terms(ctx, project, path)
    return ctx.shared(ReadAhead).take(str(path), data, terms) or parse(data, terms, last)


def read(ctx: Context, project: Project | None, observation: Observation) -> Reading:
    with ctx.store.read() as db:
        memo = files.memo(db, observation.hint)
    path = Path(observation.path)
    proposals, private, from_line, bookmark = parse_file(ctx, project, path, memo and Bookmark(*memo))
    return Reading(
        proposals=proposals,
        rank=_rank(project, path),
        private=private,
        from_line=from_line,
        findings=[
            Finding(code, "warning", observation.path, f"line {line}: {message}", _FIXES[code], line)
            for line, code, message in bookmark.problems
        ],
        memo=bookmark,
        watched=is_watched(ctx, project, path),
    )


def parse_version(ctx: Context, path: Path, data: bytes) -> list[Proposal]:
    """The entries in a version of a project's file that git holds."""
    limits = ctx.settings.limits
    terms = Terms(layout.role_folder(path).name, False, limits.entry_bytes)
    return parse(data, terms, None).proposals if len(data) <= limits.file_bytes else []


def read_ahead(ctx: Context, observations: Sequence[Observation]) -> None:
    """Have those that were never read parsed on another core."""
    with ctx.store.read() as db:
        unread = [each for each in observations if not files.memo(db, each.hint)]
        owners = {pk: projects.by_id(db, pk) for pk in {each.project_id for each in unread}}
    terms = {each.path: _terms(ctx, owners[each.project_id], Path(each.path)) for each in unread}
    ctx.shared(ReadAhead).start(terms, limit=ctx.settings.limits.file_bytes)


def _terms(ctx: Context, project: Project | None, path: Path) -> Terms:
    doc_pack = not project and layout.is_doc_pack(path, ctx.home)
    return Terms(layout.role_folder(path).name, doc_pack, ctx.settings.limits.entry_bytes)


def _rank(project: Project | None, path: Path) -> Rank:
    if layout.is_archive(path):
        return Rank.ARCHIVE
    return Rank.WORKTREE if project and project.checkout_of(path) != project.path else Rank.MAIN
