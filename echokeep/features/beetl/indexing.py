"""Indexing one session file as it is now: its summary, its hash, and its root cause as an entry."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from hashlib import sha256
from pathlib import Path

from echokeep.base.errors import BadFile
from echokeep.base.findings import Finding
from echokeep.features.beetl import documents, formats, hints, integrity, layer, sql
from echokeep.features.beetl.documents import Malformed, Unfamiliar
from echokeep.features.beetl.formats import Session, Summary
from echokeep.features.beetl.layer import Registry
from echokeep.features.beetl.sessions import is_finished, is_session, matches_glob
from echokeep.features.beetl.settings import BeetlSettings
from echokeep.features.beetl.sql import MAIN, Copy
from echokeep.memory.context import Context
from echokeep.memory.ingest import Ingested
from echokeep.memory.source import Reading, Target
from echokeep.model.entries import FIX_LABEL, Draft, Proposal, Rank
from echokeep.model.propose import clean, propose
from echokeep.store import texts, verdicts, views
from echokeep.store.db import Db
from echokeep.store.projects import Project
from echokeep.store.queue import Observation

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
            found.cause = _cause(ctx, formats.read_summary(document)[0], formats.read_fix(document))
            found.registry = layer.registry_if_readable(ctx)
    except (Malformed, Unfamiliar) as error:
        fix = "Correct the file; docs/beetl.md shows the shape of a session."
        found.problem = BadFile("BEETL_SESSION_INVALID", str(error), fix=fix, path=path)
    except BadFile as error:
        found.problem = error
    return found


def _cause(ctx: Context, session: Summary, fix: str) -> Proposal | None:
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
        # Not in the body, which is what verdicts and `forget` know the entry by.
        evidence=fix and FIX_LABEL + fix,
        tags=tuple(f"{label}:{value}" for label, value in labels.items() if value),
    )
    with suppress(ValueError):
        draft.date = min(date.fromisoformat(session.id[:10]), ctx.today()).isoformat()
    proposal = propose(draft, entry_bytes=ctx.settings.limits.entry_bytes)
    return proposal if proposal.draft.content else None


def watch(ctx: Context, project: Project | None) -> Iterator[Target]:
    if project:
        for checkout in project.checkouts:
            yield Target(hints.SESSION, checkout, (ctx.settings.of(BeetlSettings).session_glob,), project.id)


def read(ctx: Context, project: Project | None, observation: Observation) -> Reading:
    assert project is not None
    found = read_file(ctx, project, Path(observation.path))
    return _SessionReading(
        proposals=[found.cause] if found.cause else None if found.problem and not found.session else [],
        rank=Rank.MAIN if found.checkout == MAIN else Rank.WORKTREE,
        findings=found.findings(),
        watched=found.watched,
        final=True,
        project=project,
        found=found,
        settled=observation.settled,
    )


@dataclass(kw_only=True)
class _SessionReading(Reading):
    project: Project
    found: SessionFile
    settled: bool

    def before(self, ctx: Context, db: Db) -> bool:
        found = self.found
        old = sql.copy_at(db, self.project.id, found.checkout, found.file)
        if not self.settled and _may_be_mid_write(found, old):
            return False
        if found.session and old and old.session_id:
            hidden = not found.cause or "redacted" in found.cause.draft.tags
            if hidden or len(found.session.redactions) > len(old.redactions):
                was = formats.read_summary(sql.summary_at(db, self.project.id, found.checkout, found.file))[0]
                pairs = ((was.title, found.session.summary.title), (was.root_cause, found.session.summary.root_cause))
                self.private = [earlier for earlier, now in pairs if earlier and earlier != now]
                self.private += _earlier_fixes(db, self.project.id, found.cause) if found.cause else []
        return True

    def after(self, ctx: Context, db: Db, done: Ingested) -> None:
        project, found = self.project, self.found
        at = (project.id, found.checkout, found.file)
        old = sql.copy_at(db, *at)
        touched = {seal.session_id for seal in sql.seals_at(db, *at)}
        if old and old.session_id:
            touched.add(old.session_id)
        if found.session:
            session_id = found.session.summary.id
            _put_copy(ctx, db, project, found, found.session)
            if found.registry:
                integrity.adopt(ctx, db, project.id, found.registry.listing(project.path), session_id)
            touched.add(session_id)
        elif not found.problem:
            sql.drop_copy(db, *at)
        # Lacking permission to read a file says nothing about its bytes.
        elif found.problem.code != "FILE_UNREADABLE":
            sql.mark_unreadable(db, *at, found.sha256)
        integrity.review(ctx, db, project, touched, provisional=bool(found.session) and not found.registry)
        hints.request_sync(ctx, project)


def _earlier_fixes(db: Db, project_id: int, cause: Proposal) -> list[str]:
    stored = texts.load(db, [key.pk for key in views.by_hash(db, cause.hash, project_id)])
    own = (text.evidence for text in stored if text.source == cause.draft.source)
    return [fix for fix in own if fix and fix != cause.draft.evidence]


def _may_be_mid_write(found: SessionFile, old: Copy | None) -> bool:
    """Whether the file has only now gone or gone bad, as it does for a moment under many writers."""
    if found.problem:
        return not old or bool(old.readable)
    return bool(old) and not found.session


def _put_copy(ctx: Context, db: Db, project: Project, found: SessionFile, session: Session) -> None:
    summary, cause = session.summary, found.cause
    if cause and verdicts.forgotten(db).covers(cause):
        summary = replace(summary, title=None, root_cause=None)
    finished = is_finished(summary.status, ctx.settings.of(BeetlSettings))
    copy = Copy(found.checkout, found.file, found.sha256, True, summary.id, finished, session.redactions)
    sql.put_copy(db, project.id, copy, summary.as_json(), cause.hash if cause else None)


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
