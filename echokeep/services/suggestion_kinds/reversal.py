"""A newer entry makes an older one wrong."""

from echokeep.features.guards.making import guard_of
from echokeep.memory.context import Context
from echokeep.memory.linking import link
from echokeep.services.suggestion_kinds import Decision, Effect, Kind


def supersede_others(ctx: Context, decision: Decision) -> Effect:
    kept, *others = decision.keys
    linked = [other.id for other in others if link(ctx, kept, other, "supersedes", actor=decision.person)]
    done = f"{kept.id} supersedes {', '.join(other.id for other in others)}."
    with ctx.store.read() as db:
        done += "".join(
            f" The guard on {other.id} no longer stops anything." for other in others if guard_of(db, other)
        )
    return Effect(done, {"kept": kept.id, "linked": linked}, decision.entries[1:])


def restore_others(ctx: Context, decision: Decision) -> None:
    keys, undo = {key.id: key for key in decision.keys}, decision.suggestion.undo
    for other in keys.keys() & undo["linked"] if undo["kept"] in keys else ():
        link(ctx, keys[undo["kept"]], keys[other], "supersedes", actor=decision.person, remove=True)


KINDS = (Kind("reversal", 90, "supersedes the older entry", supersede_others, restore_others),)
