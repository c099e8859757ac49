"""Backing up, exporting and importing the store."""

from dataclasses import dataclass, field
from pathlib import Path

from echokeep.api.messages import Request


@dataclass
class Written:
    path: Path
    bytes: int


class BackUp(Request[Written], operation="backup"):
    file: str | None = None


@dataclass
class Exported:
    path: str
    lines: dict[str, int]  # of each type


class Export(Request[Exported], operation="export"):
    file: str
    only: str | None = None


@dataclass
class Imported:
    lines: dict[str, int]  # of each type in the file
    dry_run: bool
    added: int = 0
    matched: int = 0
    forgotten: int = 0  # entries of the file that were left out
    erased: int = 0  # entries of this store that the file says were forgotten
    missing_projects: tuple[str, ...] = ()
    format: str = "export"
    left_out: dict[str, int] = field(default_factory=dict)  # notes of other projects, by their name in claude-mem


class Import(Request[Imported], operation="import"):
    file: str
    into: str | None = None
    folder: str = "."  # where another tool's notes go without `into`
    name: str | None = None  # of the project in claude-mem
    dry_run: bool = False


@dataclass
class Restored:
    backup: Path | None  # None if no backup was usable and the store is new
    replaced: Path | None
    projects: int
    entries: int
