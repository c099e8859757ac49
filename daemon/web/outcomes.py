"""What came of each action, kept for the page that follows it and for undoing it."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Any

from echokeep.api.messages import Request

_REMEMBERED = 200
_numbers = count(1)


@dataclass
class Outcome:
    text: str
    notes: Sequence[str] = ()
    failed: bool = False
    undo: Sequence[Request[Any]] = ()  # emptied once it is undone
    origin: str = ""  # the page on which it was decided, to which an undo returns
    number: int = field(default_factory=lambda: next(_numbers))


class Outcomes:
    """An address carries only an outcome's number, so that no link can put words on the page."""

    def __init__(self) -> None:
        self._latest: deque[Outcome] = deque(maxlen=_REMEMBERED)

    def add(self, outcome: Outcome) -> None:
        self._latest.appendleft(outcome)

    def find(self, number: int) -> Outcome | None:
        return next((each for each in tuple(self._latest) if each.number == number), None)

    def last_to_undo(self, under: str) -> Outcome | None:
        """Of those that were decided on a page whose address starts so."""
        return next((each for each in tuple(self._latest) if each.undo and each.origin.startswith(under)), None)

    def clear(self) -> None:
        self._latest.clear()
