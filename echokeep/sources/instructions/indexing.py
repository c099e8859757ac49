"""Watching instruction files, and indexing one as it is now."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from echokeep.base.errors import is_utf8
from echokeep.base.findings import Finding
from echokeep.memory.checkout_files import last_listing, targets_for
from echokeep.memory.context import Context
from echokeep.memory.documents import Document, read_document
from echokeep.memory.ingest import Ingested
from echokeep.memory.source import NEW_FOLDER, NO_FILE, Reading, Target
from echokeep.sources.instructions import layout
from echokeep.sources.instructions.catalog import Catalog, catalog
from echokeep.sources.instructions.layout import PERSONAL
from echokeep.sources.instructions.reader import Instructions
from echokeep.store import files, queue
from echokeep.store.db import Db
from echokeep.store.projects import GLOBAL, Project
from echokeep.store.queue import Hint, Observation

# How many of a project's shallowest folders are watched for an instruction file that they do not have yet.
WATCHED_FOLDERS = 16
# Git replaces these files in a checkout, pull, rebase or reset, which may bring instructions at any depth.
_CHANGES_OF_SHAPE = (NEW_FOLDER, f".git/HEAD/{NO_FILE}", f".git/ORIG_HEAD/{NO_FILE}")


def watch(kind: str, ctx: Context, project: Project | None) -> Iterator[Target]:
    """The places where a file is likely to appear, and the files that there are. Rescans find the rest."""
    found = catalog(ctx, project)
    yield from _likely_places(kind, ctx, project)
    found.watched = set(found.members)
    paths = (path for path, member in found.members.items() if member.kind == kind)
    yield from targets_for(kind, paths, project.id if project else GLOBAL)


def _likely_places(kind: str, ctx: Context, project: Project | None) -> Iterator[Target]:
    if not project:
        yield from (Target(kind, root, its) for root, its in layout.user_patterns(ctx.home) if kind == PERSONAL)
        return
    names = tuple(pattern for pattern in layout.PATTERNS[kind] if "/" not in pattern)
    # In the home folder, `.claude` holds the user's own.
    patterns = names if project.path / ".claude" == ctx.home.claude_dir else layout.PATTERNS[kind]
    yield Target(kind, project.path, (*patterns, *_CHANGES_OF_SHAPE), project.id)
    for folder in last_listing(ctx, project).folders[1 : 1 + WATCHED_FOLDERS]:
        yield Target(kind, project.path / folder, (*names, NEW_FOLDER), project.id)


@dataclass(kw_only=True)
class _Rules(Document):
    catalog: Catalog

    def after(self, ctx: Context, db: Db, done: Ingested) -> None:
        """A change to one file can bring others in, take them out or change their scope."""
        if self.catalog.announced:
            return
        self.catalog.announced = True
        project_id, members = self.hint.project_id, self.catalog.members
        if any(not layout.classify(path) for path in members.keys() - self.catalog.watched):
            db.after_commit(lambda: ctx.replan_watches(project_id))
        read = {hint for hint in files.stamps(db, project_id) if hint.kind in layout.PATTERNS}
        wanted = {Hint(member.kind, path, project_id) for path, member in members.items() if is_utf8(path)}
        outdated = [hint for hint in read | wanted if files.memo(db, hint) != _memo(self.catalog, hint)]
        if outdated := sorted(set(outdated) - {self.hint}):
            queue.enqueue(ctx.store, outdated, due=ctx.clock().timestamp())


def _memo(found: Catalog, hint: Hint) -> list[str] | None:
    """The scope with which a file is read; None for one that is not."""
    member = found.members.get(hint.path)
    return list(member.scope) if member and member.kind == hint.kind else None


def read(ctx: Context, project: Project | None, observation: Observation) -> Reading:
    hint, path = observation.hint, Path(observation.path)
    found = catalog(ctx, project, asking_about=hint.path)
    scope = _memo(found, hint)
    if scope is None and hint.path in found.members:
        return Reading(proposals=None, watched=False)  # it is read as the other kind
    if scope is None:
        # A link's target is indexed under its own name.
        watched = any(target.covers(hint.path) for target in _likely_places(hint.kind, ctx, project))
        findings = list(_left_project(project, path))
        return _Rules(hint=hint, catalog=found, findings=findings, watched=watched, final=os.path.lexists(path))
    text = read_document(ctx, path)
    file = Instructions.of(text)
    reading = _Rules(hint=hint, catalog=found, private=file.private, memo=scope)
    return reading.holding(ctx, text, file.drafts(_name(project, path), tuple(scope)))


def _name(project: Project | None, path: Path) -> str:
    if project:
        return str(path.relative_to(project.path))
    home = Path.home().resolve()
    return f"~/{path.relative_to(home)}" if path.is_relative_to(home) else str(path)


def _left_project(project: Project | None, path: Path) -> Iterator[Finding]:
    if project and os.path.lexists(path) and not Path(os.path.realpath(path)).is_relative_to(project.path):
        message = f"a symbolic link leads out of {project.path}, so its rules are not indexed"
        yield Finding("SYMLINK_OUTSIDE", "info", str(path), message, "Replace the link with the file itself.")
