"""An entry's state follows from its places, its verdict and its successors. Nothing sets it directly."""

from collections.abc import Iterable

from echokeep.context import Context
from echokeep.memory.model import Rank, State
from echokeep.memory.sweeps import refresh
from echokeep.store import audit, states
from echokeep.store.db import Db
from echokeep.store.states import Grounds, Status


def status(grounds: Grounds) -> Status:
    state: State
    if grounds.verdict in ("rejected", "deprecated"):
        state = grounds.verdict
    elif grounds.best_rank is None:
        state = "missing"
    else:
        state = "superseded" if grounds.superseded else "active"
    shelved = grounds.best_rank == Rank.ARCHIVE
    if grounds.verdict == "verified" and grounds.same_name:
        return Status(state, shelved, grounds.person, grounds.at)
    return Status(state, shelved, None, None)


def restate(ctx: Context, db: Db, pks: Iterable[int], *, actor: str = "daemon") -> None:
    """Call after changing these entries' text, places, verdict or `supersedes` links."""
    found = states.grounds(db, pks)
    changed, changes = {}, []
    for grounds in found:
        old, new = grounds.current, status(grounds)
        if new == old:
            continue
        changed[grounds.pk] = new
        if new.state != old.state:
            changes.append(audit.Change(grounds.project_id, grounds.id, "state", old.state, new.state, actor))
        if new.verified_by != old.verified_by:
            changes.append(
                audit.Change(grounds.project_id, grounds.id, "verified_by", old.verified_by, new.verified_by, actor)
            )
    states.put(db, changed)
    audit.record(db, changes, at=ctx.timestamp())
    refresh(ctx, db, (grounds.pk for grounds in found))
    db.after_commit(ctx.store.texts_changed.set)
