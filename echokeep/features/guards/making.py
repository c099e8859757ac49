"""Making a lesson a guard, and taking that off. Call these only on a person's confirmation."""

from typing import Literal

from echokeep.api.triggers import Guard, GuardMode
from echokeep.base.errors import EchokeepError
from echokeep.features.guards.checking import GUARDABLE, digest, lesson_digest, load
from echokeep.memory.context import Context
from echokeep.model.triggers import Trigger
from echokeep.store import audit, triggers, views
from echokeep.store.db import Db
from echokeep.store.views import Key


def guard_of(db: Db, key: Key) -> Guard | None:
    return next((each.guard for each in load(db.raw, [key.project_id]) if each.pk == key.pk), None)


def version(db: Db, key: Key) -> str:
    """Of all that a person confirms with a guard."""
    entry = views.load(db, [key.pk])[key.pk]
    return digest(lesson_digest(entry.title, entry.content, entry.tags), *triggers.stated(db, [key.pk])[key.pk])


def guardable(db: Db, key: Key) -> list[Trigger]:
    """The triggers that a guard would cover. Raises if there can be none."""
    if (state := views.load(db, [key.pk])[key.pk].state) != "active":
        raise EchokeepError("NOT_GUARDABLE", f"{key.id} is {state}", fix="Guard an active entry.")
    if found := [each for each in triggers.stated(db, [key.pk])[key.pk] if each.kind in GUARDABLE]:
        return found
    raise EchokeepError(
        "NOT_GUARDABLE",
        f"{key.id} states no command, path or text at which to stop",
        fix=f"Add one first, as in `echokeep when {key.id} --add 'command:git push --force'`.",
    )


def set_guard(
    ctx: Context,
    key: Key,
    mode: GuardMode | Literal["off"],
    *,
    person: str,
    confirmed_by: str,
    seen: str | None = None,
) -> None:
    """`seen` is the `version` that the person was shown."""
    with ctx.store.write() as db:
        old = guard_of(db, key)
        if mode == "off":
            db.execute("DELETE FROM guards WHERE entry = ?", (key.pk,))
        else:
            if seen not in (None, version(db, key)):
                fix = f"Read it again, with `echokeep guard {key.id} {mode}`."
                raise EchokeepError("NOT_GUARDABLE", f"{key.id} has changed since it was shown", fix=fix)
            entry, covered = views.load(db, [key.pk])[key.pk], " ".join(map(digest, guardable(db, key)))
            db.execute(
                "INSERT OR REPLACE INTO guards (entry, mode, lesson, triggers, made_by, made_at)"
                " VALUES (?, ?, ?, ?, ?, ?)",
                (key.pk, mode, lesson_digest(entry.title, entry.content, entry.tags), covered, person, ctx.timestamp()),
            )
        if old or mode != "off":
            note = f"confirmed by {confirmed_by}"
            change = audit.Change(key.project_id, key.id, "guard", old.mode if old else None, mode, person, note)
            audit.record(db, [change], at=ctx.timestamp())
