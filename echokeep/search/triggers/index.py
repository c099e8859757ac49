"""Which lessons of a project have which terms, and which state triggers. Held in memory, and following the store."""

import heapq
import math
import threading
from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from operator import itemgetter

from echokeep.model.triggers import Trigger, written_triggers
from echokeep.search.triggers import topics
from echokeep.search.triggers.lesson import READ
from echokeep.search.triggers.moment import Moment
from echokeep.search.triggers.stated import StatedTriggers
from echokeep.search.triggers.words import COMMON, stems
from echokeep.store import lessons
from echokeep.store.db import Db
from echokeep.store.lessons import Row

# Lessons that are listed under one term, the most important first. A commoner term is only counted.
_LISTED = 400
# Listings that one look-up may go through, the rarest terms' first.
_WALKED = 2500
# A listing holds the lesson's key and, in its low bits, how long the lesson is.
_BITS = 3
_BY_LENGTH = [1 / (0.75 + 0.25 * math.sqrt(2**bits / 2)) for bits in range(2**_BITS)]
_PAGE = 100
# Reading a stated trigger takes about as long as this many characters of text.
_TRIGGER_COST = 50
_COMMON_RARITY = 0.3


class Index:
    """Terms that an edit took out of a lesson stay listed until the index is made anew. That costs a look, no more."""

    def __init__(self, db: Db, project_id: int) -> None:
        self.lock = threading.Lock()
        self.size = self.bytes = self._outdated = 0
        self._project_id = project_id
        # Most terms are one lesson's alone, and a number takes less room than an array.
        self._listings: dict[str, int | array[int]] = {}
        self._unlisted: dict[str, int] = {}
        self._stated = StatedTriggers()
        self._position = lessons.position(db)
        self._unread = array("Q", reversed(lessons.live(db, project_id)))
        self._stating = lessons.with_triggers(db, project_id)

    @property
    def is_complete(self) -> bool:
        return not (self._unread or self._stating)

    @property
    def is_worn(self) -> bool:
        return self._outdated > 20 + self.size // 5

    def _load(self, db: Db, pks: Sequence[int]) -> Iterator[Row]:
        for start in range(0, len(pks), _PAGE):
            yield from lessons.load(db, pks[start : start + _PAGE], [self._project_id], min_confidence=0)

    def follow(self, db: Db) -> None:
        """Note what is new or changed. It counts after `read_on`."""
        since, now = self._position, lessons.position(db)
        if now.entry <= since.entry and now.change <= since.change:
            return
        added, changed = lessons.added(db, self._project_id, since), lessons.changed(db, self._project_id, since)
        stating = {*added, *changed}
        if len(stating) > 10 * _PAGE:
            stating.intersection_update(lessons.with_triggers(db, self._project_id))
        self._stating += stating
        self._unread.extend(added + changed)
        self._outdated += len(changed)
        self._position = now

    def read_on(self, db: Db, characters: int) -> None:
        """Take in about this much text: all stated triggers first, then the terms."""
        while self._stating and characters > 0:
            for row in self._load(db, self._stating[-_PAGE:]):
                for trigger in written_triggers(row.tags.splitlines(), row.content):
                    self._stated.add(row.pk, trigger)
                    characters -= _TRIGGER_COST
                    self.bytes += 300
            del self._stating[-_PAGE:]
        while self._unread and characters > 0:
            for row in self._load(db, self._unread[-_PAGE // 4 :]):
                if row.is_live:
                    text = f"{row.title}\n{row.summary}\n{row.content[:READ]}"
                    self._add(row.pk, stems(text))
                    characters -= len(text)
            del self._unread[-_PAGE // 4 :]

    def _add(self, pk: int, said: list[str]) -> None:
        listing = pk << _BITS | min((len(said) // 16).bit_length(), 2**_BITS - 1)
        self.size += 1
        for term in {*said, *(topic for _, topic in topics.in_words(said))}:
            listed = self._listings.get(term)
            if listed is None:
                self._listings[term] = listing
                self.bytes += 100
            elif isinstance(listed, int):
                if listed != listing:
                    self._listings[term] = array("Q", (listed, listing))
                    self.bytes += 100
            elif len(listed) < _LISTED:
                if not self._outdated or listing not in listed:
                    listed.append(listing)
                    self.bytes += 8
            else:
                self._unlisted[term] = self._unlisted.get(term, 0) + 1

    def _listed(self, term: str) -> Sequence[int]:
        listed = self._listings.get(term, ())
        return (listed,) if isinstance(listed, int) else listed

    def count(self, term: str) -> int:
        return len(self._listed(term)) + self._unlisted.get(term, 0)

    def best(self, weights: Mapping[str, float], most: int) -> list[tuple[int, float]]:
        """The lessons with the most weight of these terms, for their length."""
        scores: dict[int, float] = {}
        room = _WALKED
        for term in sorted(weights, key=weights.__getitem__, reverse=True):
            weight, listed = weights[term], self._listed(term)
            for listing in listed:
                scores[listing] = scores.get(listing, 0) + weight
            if (room := room - len(listed)) < 0:
                break
        scaled = ((listing >> _BITS, score * _BY_LENGTH[listing % 2**_BITS]) for listing, score in scores.items())
        return heapq.nlargest(most, scaled, key=itemgetter(1))

    def stated(self, moment: Moment) -> list[tuple[int, Trigger]]:
        """The stated triggers that fire, among them any that a lesson no longer has."""
        return self._stated.firing(moment)


def rarities(indexes: Sequence[Index], terms: Iterable[str]) -> dict[str, float]:
    """From 0 for a term that every lesson has, to 1 for one lesson's own."""
    # As if there were some more lessons, so that one of three does not make a word common.
    total = sum(index.size for index in indexes) + 30
    found = {}
    for term in terms:
        rarity = math.log(total / max(sum(index.count(term) for index in indexes), 1)) / math.log(total)
        found[term] = rarity * _COMMON_RARITY if term in COMMON or (term.isdigit() and len(term) < 3) else rarity
    return found
