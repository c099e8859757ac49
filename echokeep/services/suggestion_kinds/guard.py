"""An agent asks for a lesson to become a guard."""

from echokeep.api.triggers import GuardMode
from echokeep.features.guards.making import guard_of, guardable, set_guard, version
from echokeep.memory.context import Context
from echokeep.services.suggestion_kinds import Decision, Effect, Kind
from echokeep.store import suggestions
from echokeep.store.views import Key

KIND = "guard"


def request_guard(ctx: Context, key: Key, mode: GuardMode, reason: str) -> None:
    with ctx.store.write() as db:
        covered, seen = ", ".join(map(str, guardable(db, key))), version(db, key)
        words = f"An agent asks for a guard ({mode}) that stops {covered}. {reason}"
        details = {"mode": mode, "version": seen}
        suggestions.suggest(
            db,
            key.project_id,
            KIND,
            [key.pk],
            words,
            key=f"{key.id} {mode} {seen}",
            at=ctx.timestamp(),
            details=details,
        )


def make_guard(ctx: Context, decision: Decision) -> Effect:
    key, details = decision.keys[0], decision.suggestion.details
    with ctx.store.read() as db:
        old = guard_of(db, key)
    mode, seen = details["mode"], details["version"]
    set_guard(ctx, key, mode, person=decision.person, confirmed_by=decision.confirmed_by, seen=seen)
    return Effect(f"{key.id} is a guard ({mode}).", {"mode": old.mode if old and not old.suspended else "off"})


def restore_guard(ctx: Context, decision: Decision) -> None:
    key, mode = decision.keys[0], decision.suggestion.undo["mode"]
    seen = decision.suggestion.details.get("version", "")
    set_guard(ctx, key, mode, person=decision.person, confirmed_by=decision.confirmed_by, seen=seen)


KINDS = (Kind(KIND, 70, "makes the lesson a guard", make_guard, restore_guard),)
