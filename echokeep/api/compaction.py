"""Compacting role files."""

from dataclasses import dataclass, field
from pathlib import Path

from echokeep.api.messages import Request


@dataclass
class Compacted:
    """What came, or would come, of one file."""

    path: Path
    moved: list[str] = field(default_factory=list)  # ids
    tangled: int = 0  # archival entries that stay, because a private block or an open fence ties them to others
    archive: Path | None = None
    backup: Path | None = None
    merged_bytes: int = 0
    error: dict[str, str | None] | None = None


@dataclass
class Compaction:
    files: list[Compacted]
    moved: int
    dry_run: bool


class Compact(Request[Compaction], operation="compact"):
    project: str
    dry_run: bool = False
    retired: bool = False
