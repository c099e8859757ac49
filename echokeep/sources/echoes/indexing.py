"""Indexing one echo file as it is now."""

from dataclasses import dataclass
from pathlib import Path

from echokeep.base.errors import BadFile
from echokeep.base.files import read_bytes
from echokeep.base.findings import Finding
from echokeep.memory.context import Context
from echokeep.memory.ingest import Ingested, ingest
from echokeep.model import leaks
from echokeep.model.entries import Place, Proposal, Rank
from echokeep.sources.echoes import layout
from echokeep.sources.echoes.parsing import Bookmark, Terms, parse
from echokeep.sources.echoes.read_ahead import ReadAhead
from echokeep.store.db import Db
from echokeep.store.projects import GLOBAL, Project

KIND = "echo"
_FIXES = {
    "SECRET_IN_FILE": leaks.FIX,
    "FILE_NOT_UTF8": "Correct that line, and save the file as UTF-8.",
    "ENTRY_UNCLEAR": "Correct the entry; docs/formats.md shows the shapes.",
    "ENTRY_TRUNCATED": "Split the entry, or raise `limits.entry_bytes` in config.toml.",
    "NO_ENTRIES": "Start each entry with a line such as `## Inscribed — Title (2026-03-11)`.",
}


@dataclass
class Snapshot:
    """An echo file, parsed and ready to be written to the store."""

    place: Place
    proposals: list[Proposal]
    private: list[str]
    from_line: int
    bookmark: Bookmark

    def findings(self) -> list[Finding]:
        return [
            Finding(code, "warning", self.place.path, f"line {line}: {message}", _FIXES[code], line)
            for line, code, message in self.bookmark.problems
        ]

    def store(self, ctx: Context, db: Db, *, settled: bool) -> Ingested:
        return ingest(
            ctx,
            db,
            self.place,
            self.proposals,
            settled=settled,
            from_line=self.from_line,
            private=self.private,
        )


def is_watched(project: Project | None, path: Path) -> bool:
    """False in a folder that git no longer lists as a worktree."""
    return not project or layout.role_folder(path).parents[2] in project.checkouts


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


def snapshot(ctx: Context, project: Project | None, path: Path, last: Bookmark | None) -> Snapshot:
    data = read_file(ctx, project, path) if is_watched(project, path) else b""
    terms = _terms(ctx, project, path)
    parsed = ctx.shared(ReadAhead).take(data, terms) or parse(data, terms, last)
    return Snapshot(Place(project.id if project else GLOBAL, str(path), KIND, _rank(project, path)), *parsed)


def read_ahead(ctx: Context, project: Project | None, path: Path) -> None:
    """Have a file parsed on another core, for a `snapshot` that is about to come."""
    ctx.shared(ReadAhead).start(path, _terms(ctx, project, path), limit=ctx.settings.limits.file_bytes)


def _terms(ctx: Context, project: Project | None, path: Path) -> Terms:
    doc_pack = not project and layout.is_doc_pack(path, ctx.home)
    return Terms(layout.role_folder(path).name, doc_pack, ctx.settings.limits.entry_bytes)


def _rank(project: Project | None, path: Path) -> Rank:
    if layout.is_archive(path):
        return Rank.ARCHIVE
    return Rank.WORKTREE if project and project.checkout_of(path) != project.path else Rank.MAIN
