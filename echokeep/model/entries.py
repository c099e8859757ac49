"""The words of the memory model."""

from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from echokeep.api.entries import Layer, Origin, Tier
from echokeep.model.text_keys import TextKey, title_key

IMPORTANCE: dict[Tier, float] = {
    "etched": 1.0,
    "notes": 0.9,
    "inscribed": 0.7,
    "observations": 0.5,
    "traced": 0.3,
}
FIRST_LAYER: dict[Tier, Layer] = {
    "etched": "semantic",
    "notes": "semantic",
    "inscribed": "episodic",
    "observations": "working",
    "traced": "working",
}
DEFAULT_CONFIDENCE = 0.9
# A tag `topic:KEY` makes an entry supersede the earlier ones that have it.
TOPIC_TAG = "topic:"
# Evidence that starts so says what cured the problem, and is quoted with the entry.
FIX_LABEL = "Fix: "


@dataclass(slots=True)
class Draft:
    """An entry as its author wrote it, before `propose`."""

    title: str
    content: str
    role: str = ""
    tier: Tier = "inscribed"
    date: str | None = None  # YYYY-MM-DD; None for the day it is first seen
    source: str = ""
    origin: Origin = "agent"
    category: str = "general"
    domain: str | None = None
    tags: tuple[str, ...] = ()
    confidence: float = DEFAULT_CONFIDENCE
    evidence: str = ""
    supersedes: str | None = None  # an id or a title
    author: str | None = None
    line: int = 1


class Rank(IntEnum):
    """When an entry stands in several places, it is shown with the lowest."""

    MAIN = 0
    WORKTREE = 1
    REMOTE = 2
    ARCHIVE = 3


class Place(NamedTuple):
    """A file, or a named origin such as `team:NAME`, that holds entries."""

    project_id: int
    path: str
    kind: str
    rank: Rank = Rank.MAIN


class Former(NamedTuple):
    """The keys that a text had under earlier rules of redaction. Verdicts and erasures may be stored under them."""

    text: TextKey
    identity: int
    digest: int


class Proposal(NamedTuple):
    """A draft that is safe to store. Only `propose` makes one."""

    draft: Draft
    hash: str
    identity: int
    digest: int
    formerly: tuple[Former, ...] = ()

    @property
    def text(self) -> TextKey:
        return TextKey(self.hash, title_key(self.draft.title))
