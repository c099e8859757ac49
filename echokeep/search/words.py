"""The keyword side of a search."""

from collections.abc import Collection
from itertools import accumulate

from echokeep.model.terms import Term, terms
from echokeep.search.ranking import rarity
from echokeep.store import matches
from echokeep.store.db import Db
from echokeep.store.views import Filter


class Words:
    """A query's terms, how rare each is, and the entries that match."""

    def __init__(self, db: Db, text: str, which: Filter, *, archived: bool, budget: int) -> None:
        self._db, self._which, self._archived = db, which, archived
        self.all = terms(text)
        self._counts = {term: matches.frequency(db, term) for term in self.all}
        total = matches.indexed_total(db)
        # A word that no entry holds weighs as much as the rarest that one could.
        self._rarity = {term: rarity(max(count, 1), total) for term, count in self._counts.items()}
        self.whole = sum(self._rarity.values()) or 1
        self._present = sorted(filter(self._counts.__getitem__, self.all), key=self._counts.__getitem__)
        rare = sum(matched <= budget for matched in accumulate(self._counts[term] for term in self._present))
        self.complete = rare == len(self._present)
        # The rare words lead. If every word is common, the newest entries with the two rarest do.
        self._leading, self._every = self._present[: rare or 2], not rare
        self._match(newest=budget)

    def widen(self) -> None:
        """Rank every entry that holds any word, for when the first attempt found too few."""
        self._leading, self._every, self.complete = self._present, False, True
        self._match(newest=None)

    def _match(self, newest: int | None) -> None:
        self.bm25, self._archival = matches.best(
            self._db, self._leading, self._which, every=self._every, archived=self._archived, newest=newest
        )
        # Who holds each leading word, where the matches differ in that.
        differ = not self._every and len(self._leading) > 1
        self._holders = self._who_holds(self._leading, whole=newest is None) if differ else {}

    def _who_holds(self, leading: list[Term], *, whole: bool) -> dict[Term, set[int]]:
        """If the matches are `whole`, no other entry counts. That is quick for a small project in a large store."""
        matched, in_all = [*self.bm25, *self._archival], sum(map(self._counts.__getitem__, leading))
        if whole and matches.are_few(matched, in_all):
            return matches.holding(self._db, leading, matched, matches=in_all)
        return {term: matches.having(self._db, term) for term in leading}

    def _weigh(self, pks: Collection[int], holders: dict[Term, set[int]]) -> dict[int, float]:
        held = dict.fromkeys(pks, 0.0)
        for term, holding in holders.items():
            weight = self._rarity[term]
            for pk in holding.intersection(pks):
                held[pk] += weight
        return held

    def weight_held(self, pks: Collection[int]) -> dict[int, float]:
        """The summed rarity of the terms that each entry holds."""
        common = [term for term in self._present if term not in self._holders]
        in_all = sum(map(self._counts.__getitem__, common))
        return self._weigh(pks, self._holders | matches.holding(self._db, common, pks, matches=in_all))

    def archival_weights(self) -> dict[int, float]:
        """The same for the archival matches. They are only counted, so the leading words are enough."""
        if not self._holders:
            return dict.fromkeys(self._archival, sum(map(self._rarity.__getitem__, self._leading)))
        return self._weigh(self._archival, self._holders)
