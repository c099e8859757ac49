"""Watching decision records, indexing one as it is now, and linking it to those that it supersedes."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from posixpath import basename, dirname

from echokeep.memory.checkout_files import inner_projects, listing, targets_for
from echokeep.memory.context import Context
from echokeep.memory.documents import Document, read_document
from echokeep.memory.ingest import Ingested
from echokeep.memory.source import Reading, Target, matches
from echokeep.memory.states import recompute_state
from echokeep.model.entries import Rank
from echokeep.sources.decisions import sql
from echokeep.sources.decisions.reader import read_record
from echokeep.sources.decisions.settings import DecisionSettings
from echokeep.store import links
from echokeep.store.db import Db
from echokeep.store.projects import Project
from echokeep.store.queue import Observation

KIND = "decision"
_USUAL_FOLDER = re.compile(
    r"(?:^|/)(?:adrs?|decision[-_]records|architecture[-_]decisions?(?:[-_]records)?)/"
    r"|(?:^|(?:^|/)(?:docs?|architecture)/)decisions/",
    re.IGNORECASE,
)
_WATCHED = ("docs/adr", "docs/decisions", "doc/adr")
_NO_RECORD = re.compile(r"(?:readme|index|toc|(?:adr|decision|madr|\d+)?[-_]?template[\w-]*|.*template)\.md", re.I)
# These have readers of their own.
_OTHER_SOURCE = re.compile(
    r"(?:^|/)(?:\.rune/echoes/|\.claude/(?:echoes|rules|memory|agent-memory[^/]*)/|\.cursor/rules/"
    r"|\.github/(?:copilot-)?instructions|(?:AGENTS|CLAUDE|GEMINI)(?:\.\w+)?\.md$)"
)
_NUMBER = re.compile(r"[^\d]{0,9}(\d+)")


def is_record(name: str) -> bool:
    """Whether this path in a checkout is that of a decision record."""
    usual = name.lower().endswith(".md") and _USUAL_FOLDER.search(name)
    return bool(usual and not _NO_RECORD.fullmatch(basename(name)) and not _OTHER_SOURCE.search(name))


def _is_wanted(ctx: Context, name: str) -> bool:
    globs = ctx.settings.of(DecisionSettings).globs
    return is_record(name) or (any(matches(glob, name) for glob in globs) and not _OTHER_SOURCE.search(name))


def watch(ctx: Context, project: Project | None) -> Iterator[Target]:
    if not project:
        return
    yield Target(KIND, project.path, tuple(f"{folder}/*.md" for folder in _WATCHED), project.id)
    if names := [name for name in listing(ctx, project).files if _is_wanted(ctx, name)]:
        inner = inner_projects(ctx, project)
        yield from targets_for(KIND, (f"{project.path}/{n}" for n in names if not n.startswith(inner)), project.id)


@dataclass(kw_only=True)
class _Record(Document):
    def after(self, ctx: Context, db: Db, done: Ingested) -> None:
        """Either of two records may state their link, and either may be read first."""
        project_id = done.place.project_id
        records = sql.records(db, project_id, KIND)
        stating = sql.memos(db, project_id, KIND) | {done.place.path: self.memo}
        wanted, stored = set(_links(records, stating)), sql.stated_links(db, project_id)
        for newer, older in stored - wanted:
            links.remove(db, newer, older, "supersedes")
        for newer, older in sorted(wanted - stored):
            if not links.would_loop(db, newer, older):
                links.add(db, newer, older, "supersedes", made_by=sql.STATED, at=ctx.timestamp())
        touched = {older for _, older in wanted ^ stored}
        if done.place.path in records and sql.set_rank(db, done.place):
            touched.add(records[done.place.path])
        recompute_state(ctx, db, touched)


def _links(records: dict[str, int], stating: dict[str, object]) -> Iterator[tuple[int, int]]:
    """Each pair of a newer and an older record. A name that fits several is sought in the same folder."""
    named = defaultdict(list)
    for path in records:
        named[basename(path)].append(path)
        if number := _NUMBER.match(basename(path)):
            named[str(int(number[1]))].append(path)

    def find(name: str, beside: str) -> list[int]:
        fitting = [path for path in named[name] if path != beside]
        fitting = [path for path in fitting if dirname(path) == dirname(beside)] or fitting
        return [records[fitting[0]]] if len(fitting) == 1 else []

    for path, memo in stating.items():
        if path in records and isinstance(memo, list):
            newer, older = ([pk for name in names for pk in find(name, path)] for names in memo)
            yield from ((pk, records[path]) for pk in newer)
            yield from ((records[path], pk) for pk in older)


def read(ctx: Context, project: Project | None, observation: Observation) -> Reading:
    assert project is not None
    hint, path = observation.hint, Path(observation.path)
    name = hint.path.removeprefix(f"{project.path}/")
    is_listed = _is_wanted(ctx, name) and listing(ctx, project, holding=name).has(name)
    if dirname(name).lower() not in _WATCHED and not (is_listed and not name.startswith(inner_projects(ctx, project))):
        return _Record(hint=hint, watched=False, final=path.exists())
    text = read_document(ctx, path, project.path) if _is_wanted(ctx, name) else ""
    record = read_record(text, name, is_record=is_record(name))
    return _Record(
        hint=hint,
        private=record.private,
        rank=Rank.MAIN if record.in_force else Rank.ARCHIVE,
        memo=[record.newer, record.older] if record.newer or record.older else None,
    ).holding(ctx, text, record.drafts)
