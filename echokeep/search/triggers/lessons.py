"""The lessons that fit a moment: those whose stated trigger fires, then those whose text speaks for it."""

import threading
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from sqlite3 import Error as StoreError
from typing import NamedTuple

from echokeep.api.entries import Entry
from echokeep.memory.context import Context
from echokeep.model.triggers import Trigger, read_trigger, written_triggers
from echokeep.search.triggers import chances, reasons
from echokeep.search.triggers.candidates import Candidate, Pool, gather
from echokeep.search.triggers.chances import AT_MOST, Weights
from echokeep.search.triggers.clues import Clues, clues_of
from echokeep.search.triggers.index import Index
from echokeep.search.triggers.lesson import Lesson, says_the_same
from echokeep.search.triggers.library import Library
from echokeep.search.triggers.moment import Moment
from echokeep.search.triggers.quoting import quote
from echokeep.search.triggers.stated import fires
from echokeep.store import lessons, triggers, views
from echokeep.store.db import Db
from echokeep.store.lessons import Row
from echokeep.store.triggers import Stored

_NARROW_MISSES = 5
# A lesson with less of a chance is no narrow miss.
_FAINT = 0.01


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


class Choice(NamedTuple):
    row: Row
    lesson: Lesson
    fires: bool
    stated: bool
    chance: float
    trigger: Trigger
    why: str
    quote: str


def prepare(ctx: Context, project_ids: Sequence[int]) -> None:
    """Get ready for these projects' moments. Returns at once."""

    def index() -> None:
        # The first moment meets the same failure, and reports it.
        with suppress(StoreError), ctx.store.read() as db:
            Library.of(ctx).indexes(ctx, db, project_ids)

    threading.Thread(target=index, name="lessons", daemon=True).start()


def lessons_for(
    ctx: Context,
    project_ids: Sequence[int],
    moment: Moment,
    *,
    limit: int = AT_MOST,
    seen: Collection[str] = (),
    misses: bool = False,
) -> list[Match]:
    """At most `limit` that fire, best first, and with `misses` a few that narrowly do not.

    `seen` holds the hashes of the entries that were told already. Their near-copies stay silent too.
    """
    clues = clues_of(moment)
    with ctx.store.read() as db:
        indexes = Library.of(ctx).indexes(ctx, db, project_ids)
        stored = triggers.stored_in(db, project_ids)
        pool = gather(ctx, db, project_ids, indexes, clues)
        quiet = {(row.entry, row.trigger) for row in stored if row.quiet}
        derived = derive(clues, pool, chances.fitted(by_meaning=pool.by_meaning), quiet=quiet, misses=misses)
        chosen = pick(chain(_stated(ctx, db, project_ids, indexes, stored, clues, seen), derived), limit, seen)
        entries = views.load(db, [each.row.pk for each in chosen]) if chosen else {}
    return [
        Match(row.pk, row.hash, entries[row.pk], fired, stated, chance, str(trigger), why, quoted)
        for row, _, fired, stated, chance, trigger, why, quoted in chosen
    ]


def _is_quiet(marked: list[str], trigger: Trigger, moment: Moment) -> bool:
    """Whether it was marked wrong for this reason, or at a moment like this one."""
    return str(trigger) in marked or any(fires(each, moment) for each in map(read_trigger, marked) if each)


def _stated(
    ctx: Context,
    db: Db,
    project_ids: Sequence[int],
    indexes: Sequence[Index],
    stored: Sequence[Stored],
    clues: Clues,
    seen: Collection[str],
) -> Iterator[Choice]:
    """The most exact trigger first."""
    parsed = ((row.entry, read_trigger(row.trigger)) for row in stored if not row.quiet)
    added = {(pk, trigger) for pk, trigger in parsed if trigger and fires(trigger, clues.moment)}
    firing = set(added)
    for index in indexes:
        with index.lock:
            firing.update(index.stated(clues.moment))
    ordered = sorted(firing, key=lambda pair: (-len(pair[1].pattern), -pair[0]))
    for start in range(0, len(ordered), 50):
        page = ordered[start : start + 50]
        rows = {row.pk: row for row in lessons.load(db, (pk for pk, _ in page), project_ids, min_confidence=0)}
        for pk, trigger in page:
            row = rows.get(pk)
            if row and row.hash not in seen and ((pk, trigger) in added or trigger in _written(row)):
                lesson = Library.of(ctx).read(row.title, row.content, row.summary)
                why = f"it states the trigger {trigger}"
                yield Choice(row, lesson, True, True, 1, trigger, why, quote(row.content, lesson, clues.terms))


def _written(row: Row) -> list[Trigger]:
    return written_triggers(row.tags.splitlines(), row.content)


def derive(
    clues: Clues, pool: Pool, weights: Weights, *, quiet: Collection[tuple[int, str]] = (), misses: bool = False
) -> Iterator[Choice]:
    """Best first. A lesson that is `quiet` keeps its rank, so that its silence lets no lesser one speak."""
    kind = clues.moment.kind
    ranked = chances.ranked(pool, "edit" if kind == "read" else kind, weights)
    speaks = chances.odds_of_speaking(ranked) >= weights.to_speak
    for each in ranked[: AT_MOST + _NARROW_MISSES]:
        row, lesson, evidence = each.candidate
        fits = _rules_the_file(each.candidate) if kind == "read" else speaks and chances.joins(each, ranked[0])
        if not fits and not (misses and (each.chance > _FAINT or each is ranked[0])):
            continue
        words, trigger, statement = reasons.why(clues, pool.weights, each.candidate)
        if _is_quiet([marked for pk, marked in quiet if pk == row.pk], trigger, clues.moment):
            fits, words = False, f"{words}, but that was marked wrong"
        elif not fits:
            words += f", but {'others fit better' if speaks else reasons.against(evidence.signs)}"
        if fits or misses:
            quoted = quote(row.content, lesson, pool.weights, statement)
            yield Choice(row, lesson, fits, False, each.chance, trigger, words, quoted)


def _rules_the_file(candidate: Candidate) -> bool:
    """Most files that are read are never edited, so only a rule for this very file or folder is worth telling."""
    return candidate.evidence.signs.get("ruled_file", 0) >= 0.75


def pick(choices: Iterator[Choice], limit: int, seen: Collection[str] = ()) -> list[Choice]:
    """Near-copies count as one, and a derived lesson that was told already keeps its place among the three."""
    kept: list[Choice] = []
    missed: list[Choice] = []
    for choice in choices:
        if any(choice.row.pk == other.row.pk or says_the_same(choice.lesson, other.lesson) for other in kept):
            continue
        if not choice.fires:
            missed.append(choice)
        elif len(kept) < limit and sum(not other.stated for other in kept) < AT_MOST:
            kept.append(choice)
        elif choice.stated:
            break
    return [choice for choice in kept if choice.row.hash not in seen] + missed[:_NARROW_MISSES]
