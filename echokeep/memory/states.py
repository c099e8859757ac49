"""An entry's state follows from its places, its verdict and its successors. Nothing sets it directly."""

from collections.abc import Iterable

from echokeep.api.entries import State
from echokeep.memory.context import Context
from echokeep.memory.sweeps import refresh
from echokeep.model.entries import Rank
from echokeep.store import audit, states
from echokeep.store.db import Db
from echokeep.store.states import StateInputs, Status


def status(inputs: StateInputs) -> Status:
    state: State
    if inputs.verdict in ("rejected", "deprecated"):
        state = inputs.verdict
    elif inputs.best_rank is None:
        state = "missing"
    else:
        state = "superseded" if inputs.superseded else "active"
    shelved = inputs.best_rank == Rank.ARCHIVE
    if inputs.verdict == "verified" and inputs.same_name:
        return Status(state, shelved, inputs.person, inputs.at)
    return Status(state, shelved, None, None)


def recompute_state(ctx: Context, db: Db, pks: Iterable[int], *, actor: str = "daemon") -> None:
    """Call after changing these entries' text, places, verdict or `supersedes` links."""
    found = states.inputs(db, pks)
    changed, changes = {}, []
    for inputs in found:
        old, new = inputs.current, status(inputs)
        if new == old:
            continue
        changed[inputs.pk] = new
        if new.state != old.state:
            changes.append(audit.Change(inputs.project_id, inputs.id, "state", old.state, new.state, actor))
        if new.verified_by != old.verified_by:
            changes.append(
                audit.Change(inputs.project_id, inputs.id, "verified_by", old.verified_by, new.verified_by, actor)
            )
    states.put(db, changed)
    audit.record(db, changes, at=ctx.timestamp())
    refresh(ctx, db, (inputs.pk for inputs in found))
    db.after_commit(ctx.store.texts_changed.set)
