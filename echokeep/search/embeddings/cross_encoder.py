"""How well a passage answers a query, by a model that reads the two together."""

import time
from pathlib import Path

from echokeep.search.embeddings.model import Network

# Of a query and a passage together. English stays well under it; it bounds the time that one pair can take.
_MAX_TOKENS = 192


class CrossEncoder:
    def __init__(self, folder: Path) -> None:
        self._network = Network(folder, _MAX_TOKENS)

    def logits(self, query: str, passages: list[str], *, tokens: int, deadline: float) -> tuple[list[float], bool]:
        """For as many of the first passages as the two budgets allow, and whether it was time that ran out.

        `deadline` is on the monotonic clock, which all processes share, so waiting behind another search counts too.
        """
        logits: list[float] = []
        for passage in passages:
            if tokens <= 0:
                break
            if time.monotonic() >= deadline:
                return logits, True
            pair = self._network.tokenizer.encode((query, passage))
            logits.append(self._network.run(pair).item())
            tokens -= len(pair.ids)
        return logits, False
