"""A person's word that a finished session was rightly changed or deleted."""

from echokeep.api.beetl import Change
from echokeep.base.errors import EchokeepError
from echokeep.features.beetl import integrity, sql
from echokeep.features.beetl.hints import request_sync
from echokeep.features.beetl.integrity import Dispute
from echokeep.features.beetl.seals import seal_of
from echokeep.memory.context import Context
from echokeep.store.db import Db
from echokeep.store.projects import Project


def _disputes(ctx: Context, db: Db, project: Project, session_id: str) -> list[Dispute]:
    disputes = integrity.review(ctx, db, project, [session_id])
    if not disputes:
        known = sql.copies_of(db, project.id, session_id) or sql.seals_of(db, project.id, session_id)
        raise EchokeepError(
            "NOTHING_TO_ACCEPT",
            f"the session {session_id} has no change to accept" if known else f"no session has the id {session_id}",
            fix="`echokeep doctor` lists the sessions that were edited or are missing.",
            path=project.path,
        )
    for dispute in disputes:
        if dispute.copy and not dispute.copy.readable:
            fix = "Correct the file or delete it, and then accept that."
            raise EchokeepError("BEETL_SESSION_INVALID", "is not a valid session", fix=fix, path=dispute.path(project))
    return disputes


def _change(project: Project, dispute: Dispute) -> Change:
    current = dispute.copy.sha256 if dispute.copy else None
    return Change(str(dispute.path(project)), dispute.change, dispute.seal.sha256, current)


def preview(ctx: Context, project: Project, session_id: str) -> list[Change]:
    with ctx.store.write() as db:
        return [_change(project, dispute) for dispute in _disputes(ctx, db, project, session_id)]


def accept(
    ctx: Context, project: Project, session_id: str, *, reason: str, actor: str, shown: list[Change] | None
) -> list[Change]:
    """Record the session as it stands in every checkout. With `shown`, only if that is still what has changed."""
    with ctx.store.write() as db:
        disputes = _disputes(ctx, db, project, session_id)
        changes = [_change(project, dispute) for dispute in disputes]
        if shown not in (None, changes):
            message = "the session changed again while you were asked"
            raise EchokeepError("CANCELLED", message, fix="Look at it, and run the command again.")
        touched = {session_id}
        for dispute in disputes:
            if dispute.copy and dispute.copy.session_id == session_id:
                seal = seal_of(dispute.copy, ctx.clock())
            else:
                seal = dispute.seal._replace(sha256=None, provisional=False)
            if dispute.copy and dispute.copy.session_id:
                touched.add(dispute.copy.session_id)
            sql.put_seal(db, project.id, seal)
            integrity.record(ctx, db, project, "accepted", dispute.seal, seal, actor=actor, reason=reason)
        integrity.review(ctx, db, project, touched)
        request_sync(ctx, project)
    return changes
