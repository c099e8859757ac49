"""Several entries say the same."""

from hashlib import sha256

from echokeep.memory.context import Context
from echokeep.services.suggestion_kinds import Decision, Effect, Kind
from echokeep.services.suggestion_kinds.reversal import restore_others, supersede_others
from echokeep.store import comparing, triggers


def keep_one(ctx: Context, decision: Decision) -> Effect:
    kept, *others = (key.pk for key in decision.keys)
    with ctx.store.write() as db:
        counters, stated = comparing.counters(db, others), triggers.stated(db, [kept, *others])
        comparing.add_counters(db, kept, *counters)
        own = stated.pop(kept)
        inherited = [trigger for each in stated.values() for trigger in each if trigger not in own]
        added = [
            each for each in inherited if triggers.add(db, kept, each, made_by=decision.person, at=ctx.timestamp())
        ]
    effect = supersede_others(ctx, decision)
    effect.undo |= {"counters": counters, "triggers": [_digest(each) for each in added]}
    return effect


def keep_all(ctx: Context, decision: Decision) -> None:
    undo = decision.suggestion.undo
    restore_others(ctx, decision)
    with ctx.store.write() as db:
        for kept in (key.pk for key in decision.keys if key.id == undo["kept"]):
            comparing.add_counters(db, kept, *(-count for count in undo["counters"]))
            for row in triggers.stored(db, [kept]):
                if _digest(row.trigger) in undo["triggers"]:
                    triggers.remove(db, kept, row.trigger)


def _digest(trigger: object) -> str:
    """A trigger is part of its entry's text, and must not outlive that in the record of a decision."""
    return sha256(str(trigger).encode()).hexdigest()[:16]


KINDS = (Kind("repeat", 30, "keeps the first, with the others' counters and triggers", keep_one, keep_all),)
