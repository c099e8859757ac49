"""The lessons that fit a moment."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from echokeep.api.entries import Entry
from echokeep.memory.context import Context
from echokeep.search.triggers.lesson import forbidden_commands
from echokeep.search.triggers.moment import Moment
from echokeep.search.triggers.stated import fires
from echokeep.store import triggers, views
from echokeep.store.views import Filter

QUOTE = 520


@dataclass(frozen=True)
class Match:
    pk: int
    hash: str
    entry: Entry
    fires: bool  # False for a narrow miss
    stated: bool
    chance: float  # that this is the lesson which the moment needs; 1 for a stated trigger
    trigger: str  # `KIND:PATTERN`; what goes quiet if the delivery is marked wrong
    why: str
    quote: str


def prepare(ctx: Context, project_ids: Sequence[int]) -> None:
    """Get ready for these projects' moments. Returns at once."""


def lessons_for(
    ctx: Context,
    project_ids: Sequence[int],
    moment: Moment,
    *,
    limit: int = 3,
    seen: Collection[str] = (),
    quiet: Collection[tuple[int, str]] = (),
    misses: bool = False,
) -> list[Match]:
    """Best first. `seen` holds the hashes of entries told already, and `quiet` the triggers marked wrong, by entry."""
    with ctx.store.read() as db:
        pks = views.select(db, Filter(project_ids, injectable=True))
        entries, keys = views.load(db, pks), views.keys(db, pks)
        all_stated = triggers.stated(db, pks)
    found: dict[str, Match] = {}
    for key in keys:
        entry = entries[key.pk]
        stated = all_stated.get(key.pk, [])
        derived = [each for each in forbidden_commands(entry.content) if (key.pk, str(each)) not in quiet]
        trigger = next((each for each in (*stated, *derived) if fires(each, moment)), None)
        if trigger and key.hash not in seen:
            why = f"it states the trigger {trigger}" if trigger in stated else f"it forbids `{trigger.pattern}`"
            match = Match(key.pk, key.hash, entry, True, trigger in stated, 1, str(trigger), why, entry.content[:QUOTE])
            found.setdefault(key.hash, match)
    return sorted(found.values(), key=lambda match: not match.stated)[:limit]
