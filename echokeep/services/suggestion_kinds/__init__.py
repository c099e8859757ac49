"""What accepting and undoing a suggestion does. Each module names its kinds in `KINDS`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from echokeep.api.entries import Entry
from echokeep.memory.context import Context
from echokeep.store.suggestions import Stored
from echokeep.store.views import Key


class Decision(NamedTuple):
    suggestion: Stored
    keys: list[Key]  # its entries, the one to keep first
    entries: list[Entry]  # the same, whole
    folder: str  # where the person is
    person: str
    confirmed_by: str
    text: str | None = None  # the person's own wording of a lesson to save


@dataclass
class Effect:
    done: str  # in a line, for the person
    undo: dict[str, Any] = field(default_factory=dict)  # JSON with ids and no text; comes back as `suggestion.undo`
    retired: Sequence[Entry] = ()  # the person is told where these stand in files that echokeep does not write


@dataclass(frozen=True)
class Kind:
    name: str
    urgency: int  # `review` asks the highest first
    accepting: str  # completes "Accepting it ..."
    accept: Callable[[Context, Decision], Effect]
    undo: Callable[[Context, Decision], None]
    # If so, both run outside the transaction that records the decision, and must be safe to repeat.
    writes_files: bool = False
