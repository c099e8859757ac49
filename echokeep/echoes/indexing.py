"""Indexing one echo file as it is now. After an append only the tail is read."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from echokeep.context import Context
from echokeep.echoes import layout
from echokeep.echoes.reader import Problem, Reading, read_echoes
from echokeep.errors import BadFile
from echokeep.files import line_numbers, read_bytes, unix_newlines
from echokeep.findings import Finding
from echokeep.memory import leaks
from echokeep.memory.ingest import Ingested, ingest
from echokeep.memory.model import Draft, Place, Proposal, Rank
from echokeep.memory.propose import propose
from echokeep.memory.redaction import secret_spans
from echokeep.store.db import Db
from echokeep.store.projects import GLOBAL, Project

KIND = "echo"
_UNDECODABLE = re.compile("[\udc80-\udcff]")
_FIXES = {
    "SECRET_IN_FILE": leaks.FIX,
    "FILE_NOT_UTF8": "Correct that line, and save the file as UTF-8.",
    "ENTRY_UNCLEAR": "Correct the entry; docs/formats.md shows the shapes.",
    "ENTRY_TRUNCATED": "Split the entry, or raise `limits.entry_bytes` in config.toml.",
    "NO_ENTRIES": "Start each entry with a line such as `## Inscribed — Title (2026-03-11)`.",
}


class Bookmark(NamedTuple):
    """Where to go on from, if the file still starts with the bytes that were read."""

    size: int
    sha256: str
    offset: int
    line: int
    problems: list[Problem]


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
    view = memoryview(data)
    digest = sha256(view[: last.size if last else 0])
    appended = last and digest.hexdigest() == last.sha256
    digest.update(view[last.size if last else 0 :])
    offset, first_line = (last.offset, last.line) if last and appended else (0, 1)

    # One bad byte must not hold back a whole file: it is indexed as U+FFFD, and its line is reported.
    text = unix_newlines(str(view[offset:], "utf-8-sig", "replace"))
    reading = read_echoes(text, role=layout.role_folder(path).name, first_line=first_line)
    if not project and layout.is_doc_pack(path, ctx.home):
        for draft in reading.drafts:
            _as_doc_pack(draft)
    proposals = [propose(draft, entry_bytes=ctx.settings.limits.entry_bytes) for draft in reading.drafts]

    problems = [Problem(*old) for old in last.problems if old[0] < first_line] if last else []
    problems += [*reading.problems, *_proposal_problems(text, first_line, reading, proposals)]
    if "\ufffd" in text:
        raw = unix_newlines(str(view[offset:], "utf-8-sig", "surrogateescape"))
        lines = line_numbers(raw, (match.start() for match in _UNDECODABLE.finditer(raw)), first_line)
        problems += [Problem(line, "FILE_NOT_UTF8", "a byte that is not UTF-8 is indexed as �") for line in lines]

    resume = _resume_point(data, offset, first_line, reading.resume_line)
    place = Place(project.id if project else GLOBAL, str(path), KIND, _rank(project, path))
    bookmark = Bookmark(len(data), digest.hexdigest(), *resume, sorted(problems))
    return Snapshot(place, proposals, reading.private, first_line, bookmark)


def _as_doc_pack(draft: Draft) -> None:
    draft.tier, draft.origin = "etched", "system"
    if not draft.source.startswith("doc-pack:"):
        draft.source = f"doc-pack:{draft.role} {draft.source}".strip()


def _rank(project: Project | None, path: Path) -> Rank:
    if layout.is_archive(path):
        return Rank.ARCHIVE
    return Rank.WORKTREE if project and project.checkout_of(path) != project.path else Rank.MAIN


def _proposal_problems(text: str, first_line: int, reading: Reading, proposals: list[Proposal]) -> Iterator[Problem]:
    tagged = [proposal.draft for proposal in proposals if proposal.draft.tags]
    for draft in tagged:
        if "truncated" in draft.tags:
            yield Problem(draft.line, "ENTRY_TRUNCATED", "the entry is too long, and only its start is indexed")
    # `propose` has looked at every entry; the whole text is searched only when there is cause.
    preamble = text.split("\n", reading.header_lines[0] - first_line)[:-1] if reading.header_lines else [text]
    if any("redacted:secret" in draft.tags for draft in tagged) or secret_spans("\n".join(preamble + reading.private)):
        for line in leaks.secret_lines(text, first_line):
            yield Problem(line, "SECRET_IN_FILE", leaks.MESSAGE)


def _resume_point(data: bytes, offset: int, first_line: int, line: int) -> tuple[int, int]:
    """The byte at which `line` starts, and that line."""
    if b"\r" in data and data.count(b"\r", offset) != data.count(b"\r\n", offset):
        return offset, first_line  # a lone CR ends a line for the reader, but not in this count
    position = len(data)
    for _ in range(first_line + data.count(b"\n", offset) - line + 1):
        position = data.rfind(b"\n", 0, position)
    return position + 1, line
