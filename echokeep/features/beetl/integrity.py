"""Holding finished sessions to their hashes. Each checkout has its own, since branches differ for good reasons."""

import os
import shlex
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal

import structlog

from echokeep.base.findings import Finding
from echokeep.features.beetl import formats, sql
from echokeep.features.beetl.formats import Listing
from echokeep.features.beetl.hints import request_sync
from echokeep.features.beetl.seals import describe_edit, follow, seal_of
from echokeep.features.beetl.sql import MAIN, Copy, Seal
from echokeep.memory.context import Context
from echokeep.memory.extensions import Merging
from echokeep.model.propose import clean
from echokeep.store import audit, findings
from echokeep.store.db import Db
from echokeep.store.projects import Project

log = structlog.get_logger()


@dataclass(frozen=True)
class Dispute:
    """A seal that its file does not match; `copy` is None if the file is gone."""

    seal: Seal
    copy: Copy | None

    @property
    def change(self) -> Literal["edited", "missing"]:
        return "edited" if self.copy else "missing"

    def path(self, project: Project) -> Path:
        return path_of(project, self.seal.checkout, self.copy.file if self.copy else self.seal.file or "")


def path_of(project: Project, checkout: str, file: str) -> Path:
    return Path(checkout or project.path) / file


def subject(session_id: str) -> str:
    """A session's name in the audit trail, and the source of its entry."""
    return f"beetl:{session_id}"


def adopt(ctx: Context, db: Db, project_id: int, listing: Listing | None, only: str | None = None) -> set[str]:
    """Take over the registry's hashes, or that of one session, where the store has none. Returns their ids."""
    if not listing:
        return set()
    if only:
        known = {only: seal} if (seal := sql.seals_of(db, project_id, only).get(MAIN)) else {}
        hashes = {only: listing.hashes[only]} if only in listing.hashes else {}
    else:
        known = sql.main_seals(db, project_id)
        hashes = {key if key in known else clean(key).strip(): value for key, value in listing.hashes.items()}
    taken_at = (formats.instant(listing.last_sync_at) or ctx.clock()).isoformat(timespec="seconds")
    adopted = set()
    for session_id, written in hashes.items():
        seal = known.get(session_id)
        if written and (not seal or (seal.provisional and seal.sha256 != written.lower())):
            file = seal.file if seal else None
            sql.put_seal(db, project_id, Seal(session_id, MAIN, clean(written).lower(), taken_at, file))
            adopted.add(session_id)
    return adopted


def inherit(ctx: Context, db: Db, merging: Merging) -> None:
    """Give the target the seals of a project that is merged into it, and hold its sessions to them."""
    if merging.apply:
        sql.move_seals(db, merging.source_id, merging.target.id)
        review(ctx, db, merging.target, sql.session_ids(db, merging.target.id))
        request_sync(ctx, merging.target)


def review(
    ctx: Context, db: Db, project: Project, session_ids: Iterable[str], *, provisional: bool = False
) -> list[Dispute]:
    """Bring these sessions' seals and findings up to date with their stored copies."""
    every = []
    for session_id in sorted(session_ids):
        copies = sql.copies_of(db, project.id, session_id)
        disputes = _reseal(ctx, db, project, session_id, copies, provisional)
        found = [*(_finding(project, dispute) for dispute in disputes), *_duplicates(project, copies)]
        findings.replace(db, f"{subject(session_id)}:{project.id}", found, project_id=project.id)
        every += disputes
    return every


def _reseal(
    ctx: Context, db: Db, project: Project, session_id: str, copies: list[Copy], provisional: bool
) -> list[Dispute]:
    stored = sql.seals_of(db, project.id, session_id)
    seals = {checkout: seal for checkout, seal in stored.items() if seal.sha256}
    disputes, unsealed = [], []
    for checkout in (MAIN, *map(str, project.worktrees)):
        seal = seals.get(checkout)
        copy = _standing([copy for copy in copies if copy.checkout == checkout], seal)
        if not seal:
            unsealed += [copy] if copy else []
        elif not copy:
            other = sql.copy_at(db, project.id, checkout, seal.file) if seal.file else None
            if other or not copies:
                disputes.append(Dispute(seal, other))
        elif checkout != MAIN and MAIN in seals and copy.sha256 == seals[MAIN].sha256:
            seals[checkout] = seals[MAIN]._replace(checkout=checkout, file=copy.file)
        else:
            seals[checkout] = followed = follow(seal, copy, ctx.clock())
            if followed.sha256 != seal.sha256:
                record(ctx, db, project, "redacted", seal, followed)
            elif followed.sha256 != copy.sha256:
                disputes.append(Dispute(followed, copy))
    for copy in unsealed:
        # An edit does not become the original by being merged or checked out somewhere else.
        if same := next((d for d in disputes if d.copy and d.copy.sha256 == copy.sha256), None):
            seals[copy.checkout] = same.seal._replace(checkout=copy.checkout, file=copy.file)
            disputes.append(Dispute(seals[copy.checkout], copy))
        elif copy.readable and copy.finished and not _displaces(db, project, copy):
            seals[copy.checkout] = seal_of(copy, ctx.clock())._replace(provisional=provisional)
    for checkout, seal in seals.items():
        if seal != stored.get(checkout):
            sql.put_seal(db, project.id, seal)
    return disputes


def _standing(copies: list[Copy], seal: Seal | None) -> Copy | None:
    """Of the files in one checkout that claim an id, the one that is held to its hash."""
    if not seal:
        return min(copies, key=lambda copy: not copy.finished, default=None)
    return min(copies, key=lambda copy: (copy.file != seal.file, copy.sha256 != seal.sha256), default=None)


def _displaces(db: Db, project: Project, copy: Copy) -> bool:
    """Whether the file is another finished session with its id changed."""
    return any(
        all(other.checkout != copy.checkout for other in sql.copies_of(db, project.id, seal.session_id))
        for seal in sql.seals_at(db, project.id, copy.checkout, copy.file)
    )


def record(
    ctx: Context,
    db: Db,
    project: Project,
    action: Literal["redacted", "accepted"],
    old: Seal,
    new: Seal,
    *,
    actor: str = "daemon",
    reason: str | None = None,
) -> None:
    change = audit.Change(project.id, subject(old.session_id), action, old.sha256, new.sha256, actor, reason)
    audit.record(db, [change], at=ctx.timestamp())
    details = {"project": str(project.path), "session": old.session_id, "action": action, "actor": actor}
    db.after_commit(lambda: log.info("beetl.resealed", **details))


def _finding(project: Project, dispute: Dispute) -> Finding:
    session_id, path = dispute.seal.session_id, str(dispute.path(project))
    accept = f"`echokeep beetl accept {shlex.quote(session_id)} --reason TEXT`"
    if dispute.copy:
        message = describe_edit(dispute.seal, dispute.copy)
        return Finding("TERMINAL_EDITED", "error", path, message, f"Restore the file, or run {accept}.")
    message = f"the finished session {session_id} is gone; this may be a branch switch"
    return Finding("TERMINAL_MISSING", "warning", path, message, f"Bring the file back, or run {accept}.")


def _duplicates(project: Project, copies: list[Copy]) -> Iterable[Finding]:
    first: dict[str, Copy] = {}
    where = partial(path_of, project)
    # A file that was just renamed is still stored under its old name.
    for copy in (copy for copy in copies if len(copies) > 1 and os.path.exists(where(copy.checkout, copy.file))):
        if (earlier := first.setdefault(copy.checkout, copy)) is not copy:
            message = f"has the same id as {earlier.file}, so only one of them counts"
            path = str(where(copy.checkout, copy.file))
            yield Finding("BEETL_SESSION_DUPLICATE", "warning", path, message, "Delete the copy, or change its id.")
