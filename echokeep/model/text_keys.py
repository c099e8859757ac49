"""The keys under which a verdict or an erasure is stored: a body under any title, or under one title."""

import re
from hashlib import sha256
from typing import NamedTuple

# A key for one title starts like the hash of its body, so that either leads to the other in an index.
BODY_PREFIX = 48
_STOCK_PHRASE = re.compile(r"\D{1,40}")
_STOCK_PHRASE_WORDS = 5


class TextKey(NamedTuple):
    hash: str  # of the body
    title: str  # see `title_key`

    @property
    def titled(self) -> str:
        """The key for this body under this title alone. Exports and a team's server take it for a hash."""
        return self.hash[:BODY_PREFIX] + self.title


def title_key(title: str) -> str:
    """Spacing and letter case do not count."""
    return sha256(" ".join(title.casefold().split()).encode()).hexdigest()[: 64 - BODY_PREFIX]


def is_stock_phrase(body: str) -> bool:
    """Whether a body, like "Agreed by the team.", is too slight to mean the same under another title."""
    words = body.split()
    return len(words) <= _STOCK_PHRASE_WORDS and bool(_STOCK_PHRASE.fullmatch(" ".join(words)))
