"""Listing an entry's triggers, and stating more outside its text."""

from collections.abc import Iterable

from echokeep.api.triggers import ChangeTriggers, ListedTrigger, Triggers
from echokeep.base.errors import EchokeepError, usage_error
from echokeep.features.guards import making
from echokeep.memory.context import Context
from echokeep.model.propose import clean
from echokeep.model.triggers import Trigger, parse_trigger, written_triggers
from echokeep.search.triggers.lesson import forbidden_commands
from echokeep.store import audit, triggers, views
from echokeep.store.db import Db
from echokeep.store.views import Key

_MOST_ADDED = 100


def listed(db: Db, key: Key) -> Triggers:
    entry, guard, rows = views.load(db, [key.pk])[key.pk], making.guard_of(db, key), triggers.stored(db, [key.pk])
    found = [
        *(ListedTrigger(str(each), "text") for each in written_triggers(entry.tags, entry.content)),
        *(ListedTrigger(row.trigger, "added", row.made_by) for row in rows if not row.quiet),
        *(ListedTrigger(row.trigger, "derived", row.made_by, quiet=True) for row in rows if row.quiet),
        *(ListedTrigger(str(each), "derived") for each in forbidden_commands(entry.content)),
    ]
    first: dict[str, ListedTrigger] = {}
    for each in found:
        each.guarded = bool(guard and not guard.suspended and each.trigger in guard.triggers)
        first.setdefault(each.trigger, each)
    return Triggers(key.id, entry.title, entry.content, making.version(db, key), list(first.values()), guard)


def _note(ctx: Context, db: Db, key: Key, what: str, trigger: str, by: str) -> None:
    # The trail cannot be erased, so it names the kind and not the pattern.
    change = audit.Change(key.project_id, key.id, "trigger", None, what, by, trigger.partition(":")[0])
    audit.record(db, [change], at=ctx.timestamp())


def add(ctx: Context, db: Db, key: Key, wanted: Iterable[Trigger], *, by: str) -> None:
    stated = triggers.stated(db, [key.pk])[key.pk]
    for trigger in (parse_trigger(clean(str(each))) for each in wanted):
        if trigger not in stated and triggers.add(db, key.pk, trigger, made_by=by, at=ctx.timestamp()):
            _note(ctx, db, key, "added", str(trigger), by)
    if sum(not row.quiet for row in triggers.stored(db, [key.pk])) > _MOST_ADDED:
        raise usage_error(f"at most {_MOST_ADDED} triggers can be added to an entry", fix="Use a pattern with `*`.")


def _remove(db: Db, key: Key, trigger: str, now: Triggers) -> None:
    found = next((each for each in now.triggers if each.trigger == trigger), None)
    if not found or found.origin == "derived":
        fix = f"`echokeep when {key.id}` lists them. A derived one goes quiet with `echokeep feedback {key.id} wrong`."
        raise usage_error(f"{key.id} states no trigger {trigger!r}", fix=fix)
    if found.origin == "text":
        path = views.load(db, [key.pk])[key.pk].path
        raise EchokeepError("TRIGGER_KEPT", "the trigger is in the entry's text", fix="Edit the file.", path=path)
    # Removing needs no confirmation, and must not be a way to disarm a guard.
    if now.guard and trigger in now.guard.triggers:
        fix = f"Run `echokeep guard {key.id} off` first."
        raise EchokeepError("TRIGGER_KEPT", "a guard rests on the trigger", fix=fix)
    triggers.remove(db, key.pk, trigger)


def change(ctx: Context, key: Key, request: ChangeTriggers, *, by: str) -> Triggers:
    """All of it or none."""
    with ctx.store.write() if request.add or request.remove or request.restore else ctx.store.read() as db:
        for trigger in map(str, map(parse_trigger, request.remove)):
            _remove(db, key, trigger, listed(db, key))
            _note(ctx, db, key, "removed", trigger, by)
        for trigger in request.restore:
            if not triggers.remove(db, key.pk, trigger, quiet=True):
                raise usage_error(f"{trigger[:60]!r} is not quiet", fix=f"`echokeep when {key.id}` lists the triggers.")
            _note(ctx, db, key, "restored", trigger, by)
        if request.add:
            add(ctx, db, key, map(parse_trigger, request.add), by=by)
        return listed(db, key)
