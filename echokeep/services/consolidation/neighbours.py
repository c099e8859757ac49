"""The few entries that a text is worth comparing with. The cost of finding them does not follow a project's size."""

import heapq
import math
from collections import defaultdict
from functools import cache, lru_cache, partial

from echokeep.model.comparing.statement import Statement
from echokeep.model.comparing.vocabulary import ALTERNATIVES, FILLER, SPELLINGS, stem
from echokeep.model.terms import terms
from echokeep.store import comparing
from echokeep.store.db import Db

NEIGHBOURS = 8
_TERMS = 32
# A word that more lessons hold than this is looked up together with others.
_COMMON = 48
_TOGETHER = 3
_LEAST_SHARE = 0.2
_EVERY_KEY = (0, 2**62)


class Neighbours:
    """Look-ups in one snapshot of the store."""

    def __init__(self, db: Db) -> None:
        self._db = db
        self._span = cache(partial(comparing.span, db))
        self._holding = lru_cache(maxsize=4096)(self._look_up)

    def _look_up(self, match: str, project_id: int | None) -> list[int]:
        within = _EVERY_KEY if project_id is None else self._span(project_id)
        return comparing.holding(self._db, match, project_id, within, _COMMON)

    def by_words(self, text: str, project_id: int | None, *, but: int = 0, least: float = _LEAST_SHARE) -> list[int]:
        """Those that share the most of its rarer words, in one project or (None) in all."""
        phrases = [term.phrase for term in terms(text[:2000]) if stem(term.word) not in FILLER][:_TERMS]
        found = {phrase: self._holding(phrase, project_id) for phrase in phrases}
        common = [phrase for phrase in phrases if len(found[phrase]) == _COMMON]
        probes = [pks for pks in found.values() if len(pks) < _COMMON]
        groups = (common[start : start + _TOGETHER] for start in range(0, len(common), _TOGETHER))
        probes += [self._holding(" AND ".join(group), project_id) for group in groups]
        scores, whole = defaultdict[int, float](float), 0.0
        for pks in probes:
            weight = math.log(1 + _COMMON / max(len(pks), 2))
            whole += weight
            for pk in pks:
                scores[pk] += weight
        scores.pop(but, None)
        best = heapq.nlargest(NEIGHBOURS, scores, key=lambda pk: (scores[pk], pk))
        return [pk for pk in best if scores[pk] >= least * whole]

    def of(self, text: str, statement: Statement, project_id: int, pk: int = 0) -> list[int]:
        """By words, by meaning (the `related` links that embedding drew), and those that name a rival tool."""
        changes = statement.announces_change or statement.says_now
        # A change of mind may share one word with what it replaces, or none.
        found = self.by_words(text, project_id, but=pk, least=0 if changes else _LEAST_SHARE)
        found += comparing.linked(self._db, pk, "related", NEIGHBOURS)
        rivals = {word for family in ALTERNATIVES if family & statement.words for word in family} - statement.words
        if rivals and (changes or len(statement.words) < 12):
            match = " OR ".join(f'"{SPELLINGS[word]}"' for word in sorted(rivals))
            found += self._holding(match, project_id)[:NEIGHBOURS]
        return [other for other in dict.fromkeys(found) if other != pk]
