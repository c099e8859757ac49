"""Indexing one session file as it is now: its summary, its hash, and its root cause as an entry."""

from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from hashlib import sha256
from pathlib import Path

from echokeep.base.errors import BadFile
from echokeep.base.findings import Finding
from echokeep.features.beetl import documents, formats, integrity, layer, sql
from echokeep.features.beetl.documents import Malformed, Unfamiliar
from echokeep.features.beetl.formats import Session, Summary
from echokeep.features.beetl.layer import Registry
from echokeep.features.beetl.sessions import is_finished, is_session, matches_glob
from echokeep.features.beetl.settings import BeetlSettings
from echokeep.features.beetl.sql import MAIN, Copy
from echokeep.memory.context import Context
from echokeep.memory.ingest import ingest
from echokeep.model.entries import Draft, Place, Proposal, Rank
from echokeep.model.propose import clean, propose
from echokeep.store import verdicts
from echokeep.store.db import Db
from echokeep.store.projects import Project

KIND = "beetl"


@dataclass
class SessionFile:
    """With neither a session nor a problem, the file is gone."""

    path: Path
    checkout: str
    file: str
    watched: bool  # False once its worktree is unlinked, or the glob has changed
    sha256: str = ""
    session: Session | None = None
    problem: BadFile | None = None
    cause: Proposal | None = None
    registry: Registry | None = None

    def findings(self) -> list[Finding]:
        if self.problem:
            return [Finding.of(self.problem)]
        if self.session and self.session.ignored:
            message = f"left out for having an unexpected shape: {', '.join(self.session.ignored)}"
            fix = "docs/beetl.md shows the shape of a session."
            return [Finding("BEETL_FIELD_IGNORED", "warning", str(self.path), message, fix)]
        return []


def read_file(ctx: Context, project: Project, path: Path) -> SessionFile:
    with ctx.store.read() as db:
        past = tuple(map(Path, sql.checkouts(db, project.id)))
    root = replace(project, worktrees=(*project.worktrees, *past)).checkout_of(path)
    file = str(path.relative_to(root) if path.is_relative_to(root) else path)
    watched = (
        root in project.checkouts
        and matches_glob(file, ctx.settings.of(BeetlSettings))
        and not Path(file).is_absolute()
    )
    found = SessionFile(path, MAIN if root == project.path else str(root), file, watched)
    if not watched or not is_session(file, ctx.settings.of(BeetlSettings)):
        return found
    try:
        data = documents.read(path, limit=ctx.settings.limits.file_bytes, within=root)
        if data is not None:
            found.sha256 = sha256(data).hexdigest()
            document = documents.parse(data, path)
            found.session = formats.read_session(document, clean)
            found.cause = _cause(ctx, formats.read_summary(document)[0])
            found.registry = layer.registry_if_readable(ctx)
    except (Malformed, Unfamiliar) as error:
        fix = "Correct the file; docs/beetl.md shows the shape of a session."
        found.problem = BadFile("BEETL_SESSION_INVALID", str(error), fix=fix, path=path)
    except BadFile as error:
        found.problem = error
    return found


def _cause(ctx: Context, session: Summary) -> Proposal | None:
    """The entry for a finished session that says why the bug happened."""
    if not session.root_cause or not is_finished(session.status, ctx.settings.of(BeetlSettings)):
        return None
    labels = {"type": session.type, "category": session.category, "surface": session.surface, "status": session.status}
    draft = Draft(
        " ".join((session.title or f"Session {session.id}").split()),
        session.root_cause,
        role=KIND,
        source=integrity.subject(session.id),
        origin="system",
        category="debugging",
        tags=tuple(f"{label}:{value}" for label, value in labels.items() if value),
    )
    with suppress(ValueError):
        draft.date = min(date.fromisoformat(session.id[:10]), ctx.today()).isoformat()
    proposal = propose(draft, entry_bytes=ctx.settings.limits.entry_bytes)
    return proposal if proposal.draft.content else None


def may_be_mid_write(db: Db, project: Project, found: SessionFile) -> bool:
    """Whether the file has only now gone or gone bad, as it does for a moment under many writers."""
    before = sql.copy_at(db, project.id, found.checkout, found.file)
    if found.problem:
        return not before or bool(before.readable)
    return bool(before) and not found.session


def store(ctx: Context, db: Db, project: Project, found: SessionFile) -> None:
    at = (project.id, found.checkout, found.file)
    before = sql.copy_at(db, *at)
    touched = {seal.session_id for seal in sql.seals_at(db, *at)}
    if before and before.session_id:
        touched.add(before.session_id)
    place = Place(project.id, str(found.path), KIND, Rank.MAIN if found.checkout == MAIN else Rank.WORKTREE)
    if found.session:
        session_id = found.session.summary.id
        _store_session(ctx, db, place, found, found.session, before)
        if found.registry:
            integrity.adopt(ctx, db, project.id, found.registry.listing(project.path), session_id)
        touched.add(session_id)
    elif not found.problem:
        sql.drop_copy(db, *at)
        ingest(ctx, db, place, [])
    # Lacking permission to read a file says nothing about its bytes.
    elif found.problem.code != "FILE_UNREADABLE":
        sql.mark_unreadable(db, *at, found.sha256)
    integrity.review(ctx, db, project, touched, provisional=bool(found.session) and not found.registry)


def _store_session(
    ctx: Context, db: Db, place: Place, found: SessionFile, session: Session, before: Copy | None
) -> None:
    summary, cause = session.summary, found.cause
    withdrawn: list[str] = []
    if before and before.session_id:
        old = formats.read_summary(sql.summary_at(db, place.project_id, found.checkout, found.file))[0]
        hidden = not cause or "redacted" in cause.draft.tags
        if hidden or len(session.redactions) > len(before.redactions):
            pairs = ((old.title, summary.title), (old.root_cause, summary.root_cause))
            withdrawn = [was for was, now in pairs if was and was != now]
    ingest(ctx, db, place, [cause] if cause else [], private=withdrawn)
    if cause and cause.hash in verdicts.forgotten_hashes(db):
        summary = replace(summary, title=None, root_cause=None)
    finished = is_finished(summary.status, ctx.settings.of(BeetlSettings))
    copy = Copy(found.checkout, found.file, found.sha256, True, summary.id, finished, session.redactions)
    sql.put_copy(db, place.project_id, copy, summary.as_json(), cause.hash if cause else None)


def is_outdated(ctx: Context, project: Project, copy: Copy) -> bool:
    """Whether reading the file again would give something else, whatever its size and times say."""
    found = read_file(ctx, project, integrity.path_of(project, copy.checkout, copy.file))
    if found.problem:
        return found.problem.code != "FILE_UNREADABLE" and found.sha256 != copy.sha256
    if not found.session:
        return True
    return (found.sha256, is_finished(found.session.summary.status, ctx.settings.of(BeetlSettings))) != (
        copy.sha256,
        copy.finished,
    )
