"""The entries that are in no file: those that are kept, and those that are missing."""

from dataclasses import dataclass

from echokeep.api.entries import Entry, Scope
from echokeep.api.messages import Request


@dataclass
class Fileless:
    kept: list[Entry]
    missing: list[Entry]


class ListKept(Request[Fileless], operation="kept.list"):
    project: str
    scope: Scope = "all"


@dataclass(frozen=True)
class Choice:
    """Entries by id, or every one that is kept, missing, or kept from a branch."""

    ids: tuple[str, ...] = ()
    kept: bool = False
    missing: bool = False
    branch: str | None = None


@dataclass
class Dropped:
    dropped: list[str]


class DropKept(Request[Dropped], operation="kept.drop"):
    project: str
    choice: Choice
    scope: Scope = "all"


@dataclass
class Restored:
    restored: list[str]
    files: list[str]


class RestoreKept(Request[Restored], operation="kept.restore"):
    project: str
    choice: Choice
    scope: Scope = "all"
