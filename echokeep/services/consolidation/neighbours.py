"""The few entries that a text is worth comparing with. The cost of finding them does not follow a project's size."""

import heapq
import math
from array import array
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache, partial

from echokeep.model.comparing.statement import Statement
from echokeep.model.comparing.vocabulary import ALTERNATIVES, FILLER, SPELLINGS, stem
from echokeep.model.terms import terms
from echokeep.store import comparing
from echokeep.store.db import Store

NEIGHBOURS = 8
_TERMS = 32
# A word that more lessons hold than this is looked up together with others.
_COMMON = 48
_TOGETHER, _GROUPS = 3, 3
_LEAST_SHARE = 0.2
_EVERY_KEY = (0, 2**62)


def _look_up(
    store: Store, spans: dict[int | None, list[tuple[int, int]]], match: str, project_id: int | None
) -> Sequence[int]:
    with store.read() as db:
        if project_id is not None and project_id not in spans:
            spans[project_id] = comparing.spans(db, project_id)
        found = array("q")
        for span in spans[project_id]:
            if len(found) < _COMMON:
                found.extend(comparing.holding(db, match, project_id, span, _COMMON - len(found)))
        return found


class Neighbours:
    """It remembers its look-ups for one round. An entry that arrives meanwhile finds its own neighbours later."""

    def __init__(self, store: Store) -> None:
        self._store = store
        # No cache of a method: that is a cycle, and a busy daemon would keep every round's cache for minutes.
        self._look_up = partial(_look_up, store, {None: [_EVERY_KEY]})
        self._holding = lru_cache(maxsize=8192)(self._look_up)

    def by_words(self, text: str, project_id: int | None, *, but: int = 0, least: float = _LEAST_SHARE) -> list[int]:
        """Those that share the most of its rarer words, in one project or (None) in all."""
        phrases = [term.phrase for term in terms(text[:2000]) if stem(term.word) not in FILLER][:_TERMS]
        found = {phrase: self._holding(phrase, project_id) for phrase in phrases}
        # The further back a word's newest holders reach, the rarer it is.
        common = sorted((each for each in phrases if len(found[each]) == _COMMON), key=lambda each: found[each][-1])
        del common[_TOGETHER * _GROUPS :]
        probes = [pks for pks in found.values() if len(pks) < _COMMON]
        groups = (common[start : start + _TOGETHER] for start in range(0, len(common), _TOGETHER))
        probes += [self._look_up(" AND ".join(group), project_id) for group in groups]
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
        with self._store.read() as db:
            found += comparing.linked(db, pk, "related", NEIGHBOURS)
        rivals = {word for family in ALTERNATIVES if family & statement.words for word in family} - statement.words
        if rivals and (changes or len(statement.words) < 12):
            match = " OR ".join(f'"{SPELLINGS[word]}"' for word in sorted(rivals))
            found += self._holding(match, project_id)[:NEIGHBOURS]
        return [other for other in dict.fromkeys(found) if other != pk]
