"""What the readers of line-by-line transcripts share."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from pathlib import Path

from echokeep.features.history.clients.values import Json
from echokeep.features.history.records import Record, Setting


class LineReader(ABC):
    """A reader takes up where another left off, given that one's `setting` and `notes`. They hold no one's words."""

    def __init__(self, path: Path, setting: Setting, notes: dict[str, str]) -> None:
        self.path = path
        self.setting = setting
        self.notes = notes

    def is_noise(self, line: bytes) -> bool:
        """Whether a glance shows that a line is not worth parsing."""
        return False

    @abstractmethod
    def read(self, line: Json, offset: int) -> Iterator[Record]:
        """`setting` is that of each record as it is yielded. The offset can stand in for an id."""
