"""A text whose end date has passed, and one that rewords a rejected text."""

from functools import partial

from echokeep.api.entries import VerdictKind
from echokeep.memory.context import Context
from echokeep.memory.verdicts import judge
from echokeep.services.suggestion_kinds import Decision, Effect, Kind
from echokeep.store import verdicts


def retire(verdict: VerdictKind, ctx: Context, decision: Decision) -> Effect:
    key = decision.keys[0]
    with ctx.store.read() as db:
        earlier = verdicts.on(db, key.project_id, key.text)
    reason = decision.suggestion.reason.partition(", which ")[0]
    judge(ctx, key, verdict, person=decision.person, reason=reason, confirmed_by=decision.confirmed_by)
    return Effect(f"{key.id} is {verdict}.", {"id": key.id, "was_verified": bool(earlier)}, decision.entries[:1])


def bring_back(verdict: VerdictKind, ctx: Context, decision: Decision) -> None:
    undo = decision.suggestion.undo
    for key, entry in zip(decision.keys, decision.entries, strict=True):
        if (key.id, entry.state) == (undo["id"], verdict):
            earlier: VerdictKind | None = "verified" if undo["was_verified"] else None
            judge(ctx, key, earlier, person=decision.person, reason=None, confirmed_by=decision.confirmed_by)


KINDS = (
    Kind("rejected", 80, "rejects it too", partial(retire, "rejected"), partial(bring_back, "rejected")),
    Kind("expired", 40, "deprecates it", partial(retire, "deprecated"), partial(bring_back, "deprecated")),
)
