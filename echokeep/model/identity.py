"""Which stored entry each entry of a file is, so that ids survive edits and moves."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable
from typing import NamedTuple

from echokeep.model.entries import Proposal, Rank


class Known(NamedTuple):
    pk: int
    id: str
    hash: str
    identity: int
    digest: int  # of the stored text
    role: str
    bare_title: str | None  # the title, if the entry has no body yet
    best_rank: int | None  # among its other places; None if it has none
    # Its placement in the file being read, if it has one.
    line: int | None = None
    placed_digest: int | None = None
    absent: bool = False


class Matching:
    """Pairs proposals with known entries, surest evidence first."""

    def __init__(self, proposals: list[Proposal]) -> None:
        self.unmatched = dict(enumerate(proposals))
        self.pairs: list[tuple[Proposal, Known]] = []
        self.taken: set[int] = set()

    def _pair(
        self,
        known: Iterable[Known],
        of_known: Callable[[Known], Hashable],
        of_proposal: Callable[[Proposal], Hashable],
        *,
        only_unique: bool = False,
    ) -> None:
        if not self.unmatched:
            return
        free: defaultdict[Hashable, deque[Known]] = defaultdict(deque)
        for entry in known:
            if entry.pk not in self.taken:
                free[of_known(entry)].append(entry)
        if not free:
            return
        wanted = defaultdict(list)
        for index, proposal in self.unmatched.items():
            wanted[of_proposal(proposal)].append(index)
        for key, indexes in wanted.items():
            entries = free.get(key, ())
            if only_unique and (len(indexes), len(entries)) != (1, 1):
                continue
            for index, entry in zip(indexes, entries, strict=False):
                self.pairs.append((self.unmatched.pop(index), entry))
                self.taken.add(entry.pk)

    def set_aside(self, keep: int | None) -> list[Proposal]:
        """Take out the unmatched proposals past the first `keep`; with None, none."""
        return [] if keep is None else [self.unmatched.pop(index) for index in list(self.unmatched)[keep:]]

    def unchanged(self, own: list[Known]) -> None:
        self._pair(own, lambda k: k.placed_digest, lambda p: p.digest)
        # As an earlier release redacted it.
        self._pair(own, lambda k: k.placed_digest, lambda p: p.formerly[0].digest if p.formerly else p.digest)

    def changed(self, own: list[Known], others: list[Known], rank: Rank) -> None:
        """`own` stood in this file at the last read; `others` are the project's that share a hash or name."""
        nowhere = [entry for entry in others if entry.best_rank is None]
        live = [entry for entry in others if entry.best_rank is not None and entry.best_rank < Rank.ARCHIVE]
        shelved = [entry for entry in others if entry.best_rank == Rank.ARCHIVE]
        # Among equal repeats, a copy belongs to the live one and an archived text to the one that left.
        copies = [*nowhere, *shelved, *live] if rank == Rank.ARCHIVE else [*live, *shelved, *nowhere]

        self._pair(own, lambda k: (k.hash, k.identity), lambda p: (p.hash, p.identity))
        self._pair(copies, lambda k: (k.hash, k.identity, k.role), lambda p: (p.hash, p.identity, p.draft.role))
        self._pair(nowhere, lambda k: (k.hash, k.identity), lambda p: (p.hash, p.identity))
        self._pair(own, lambda k: k.hash, lambda p: p.hash, only_unique=True)
        self._pair(own, lambda k: k.identity, lambda p: p.identity, only_unique=True)
        # An append that was caught after its header.
        self._pair(own, lambda k: k.bare_title, lambda p: p.draft.title, only_unique=True)
        if rank != Rank.ARCHIVE:
            for group in (live, nowhere):
                self._pair(
                    group,
                    lambda k: (k.identity, k.role),
                    lambda p: (p.identity, p.draft.role),
                    only_unique=True,
                )
        self._pair(nowhere, lambda k: (k.hash, k.role), lambda p: (p.hash, p.draft.role), only_unique=True)
