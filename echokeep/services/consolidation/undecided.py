"""The safe thing to inject while a person has not decided."""

from collections.abc import Iterator, Mapping
from datetime import date
from typing import NamedTuple

from echokeep.api.entries import Entry
from echokeep.model.end_dates import end_date
from echokeep.store import suggestions
from echokeep.store.db import Db


def last_day(entry: Entry) -> str | None:
    return end_date(entry.title, entry.content, entry.tags, date.fromisoformat(entry.date))


def has_ended(entry: Entry, today: date) -> bool:
    """Read from the text itself, so that it holds from midnight and not from the job's next round."""
    end = last_day(entry)
    return end is not None and (entry.verified_at or "")[:10] <= end < today.isoformat()


class Turn(NamedTuple):
    pk: int
    instead_of: int  # the entry that was found: itself, or an older one that it reverses
    counts_as: int  # the same for every wording of one rule, so that a session is told only one


def safe_order(db: Db, entries: Mapping[int, Entry], today: date) -> list[Turn]:
    """The entries to tell, in order.

    Repeats take one place, and the newer side of a reversal goes before the older, even if it was not found.
    """
    about = suggestions.about(db, entries)
    waiting = [each for each in about if each.state == "open"]
    # An edit blanks the reason, and the dismissal was about the text before it.
    dismissed = (each for each in about if (each.kind, each.state) == ("expired", "dismissed") and each.reason)
    still_holds = {pk for each in dismissed for pk in each.entries}
    withheld = {pk for pk, entry in entries.items() if pk not in still_holds and has_ended(entry, today)}
    withheld |= {each.entries[0] for each in waiting if each.kind == "rejected"}
    group_of = {pk: each.entries for each in waiting if each.kind == "repeat" for pk in each.entries}
    reversals = [each.entries for each in reversed(waiting) if each.kind == "reversal"]
    met = set(withheld)

    def turns(pk: int, found: int) -> Iterator[Turn]:
        if pk not in met:
            group = group_of.get(pk, [pk])
            met.update(group)
            for newer, older in reversals:
                if older in group:
                    yield from turns(newer, found)
            # The newest wording, since a reversal is sometimes taken for a repeat.
            wordings = (each for each in group if each in entries and each not in withheld)
            yield Turn(max(wordings, key=lambda each: (entries[each].date, each), default=pk), found, group[0])

    return [turn for pk in entries for turn in turns(pk, pk)]
