"""An entry that git took out of the checkout stands in a place whose name says where it came from."""

from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

PREFIX = "kept:"
# The sources that echokeep gives to what it saves, as patterns for fnmatch and for SQL's GLOB.
SAVED_SOURCES = ("echokeep:*", "session", "session:*")


def is_saved_source(source: str) -> bool:
    return any(fnmatchcase(source, pattern) for pattern in SAVED_SOURCES)


class KeptFrom(NamedTuple):
    branch: str  # empty on a detached HEAD, and outside git
    commit: str
    file: str  # relative to a checkout, if it lies in one

    @property
    def place(self) -> str:
        # Git allows no colon in a branch's name.
        return PREFIX + ":".join(self)

    @classmethod
    def of(cls, place: str | None) -> "KeptFrom | None":
        parts = place.removeprefix(PREFIX).split(":", 2) if place and place.startswith(PREFIX) else []
        return cls(*parts) if len(parts) == len(cls._fields) else None

    def path(self, checkout: Path | str | None) -> Path:
        return Path(checkout or "", self.file)

    def __str__(self) -> str:
        if self.branch:
            return f"branch {self.branch}"
        return f"commit {self.commit[:10]}" if self.commit else "a file that is gone"
