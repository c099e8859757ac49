"""Watching instruction files, and indexing one as it is now."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from echokeep.base.findings import Finding
from echokeep.memory.checkout_files import targets_for
from echokeep.memory.context import Context
from echokeep.memory.documents import Document, read_document
from echokeep.memory.ingest import Ingested
from echokeep.memory.source import Reading, Target
from echokeep.sources.instructions import layout
from echokeep.sources.instructions.catalog import Catalog, catalog
from echokeep.sources.instructions.layout import PERSONAL
from echokeep.sources.instructions.reader import Instructions
from echokeep.store import files, queue
from echokeep.store.db import Db
from echokeep.store.projects import GLOBAL, Project
from echokeep.store.queue import Hint, Observation


def watch(kind: str, ctx: Context, project: Project | None) -> Iterator[Target]:
    """The places where a file is likely to appear, and the files that there are. Rescans find the rest."""
    if project:
        yield Target(kind, project.path, layout.PATTERNS[kind], project.id)
    elif kind == PERSONAL:
        yield from (Target(kind, root, patterns) for root, patterns in layout.user_patterns(ctx.home))
    paths = (path for path, member in catalog(ctx, project).members.items() if member.kind == kind)
    yield from targets_for(kind, paths, project.id if project else GLOBAL)


@dataclass(kw_only=True)
class _Rules(Document):
    catalog: Catalog

    def after(self, ctx: Context, db: Db, done: Ingested) -> None:
        """A change to one file can bring others in, take them out or change their scope."""
        if self.catalog.announced:
            return
        self.catalog.announced = True
        project_id, members = self.hint.project_id, self.catalog.members
        read = {hint for hint in files.stamps(db, project_id) if hint.kind in layout.PATTERNS}
        wanted = {Hint(member.kind, path, project_id) for path, member in members.items()}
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
        is_named = not project or (path.is_relative_to(project.path) and layout.classify(_name(project, path)))
        findings = list(_left_project(project, path))
        return _Rules(hint=hint, catalog=found, findings=findings, watched=bool(is_named), final=os.path.lexists(path))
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
