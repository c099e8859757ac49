"""A lesson was delivered, and the command that it forbids ran anyway."""

from echokeep.features.guards.making import guard_of, set_guard
from echokeep.memory.context import Context
from echokeep.model.triggers import parse_trigger
from echokeep.services import stating
from echokeep.services.suggestion_kinds import Decision, Effect, Kind
from echokeep.store import triggers


def guard(ctx: Context, decision: Decision) -> Effect:
    key, trigger = decision.keys[0], parse_trigger(decision.suggestion.details["trigger"])
    with ctx.store.write() as db:
        was_stated, earlier = trigger in triggers.stated(db, [key.pk])[key.pk], guard_of(db, key)
        stating.add(ctx, db, key, [trigger], by=decision.person)
    mode = earlier.mode if earlier else "once"
    set_guard(ctx, key, mode, person=decision.person, confirmed_by=decision.confirmed_by)
    undo = {"was_stated": was_stated, "was_guard": bool(earlier and not earlier.suspended)}
    return Effect(f"{key.id} is a guard ({mode}) at {trigger}.", undo)


def unguard(ctx: Context, decision: Decision) -> None:
    undo, trigger = decision.suggestion.undo, decision.suggestion.details.get("trigger")
    for key in decision.keys:
        if not undo["was_guard"]:
            set_guard(ctx, key, "off", person=decision.person, confirmed_by=decision.confirmed_by)
        if trigger and not undo["was_stated"]:
            with ctx.store.write() as db:
                triggers.remove(db, key.pk, trigger)


KINDS = (Kind("unheeded", 70, "makes it a guard, which stops a session's first such attempt", guard, unguard),)
