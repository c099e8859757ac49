"""A source is a kind of place that holds entries: what to watch, how to read it, and how far its entries may go."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from echokeep.base.findings import Finding
from echokeep.memory.context import Context
from echokeep.memory.ingest import Ingested
from echokeep.model.entries import Proposal, Rank
from echokeep.store.db import Db
from echokeep.store.projects import GLOBAL, Project
from echokeep.store.queue import Observation

# No file is called this. A pattern that ends in it only has the watches planned again when its folders come or go.
NO_FILE = "\0"
# This pattern has them planned again when any folder appears in the root, and watches none of those.
NEW_FOLDER = "\0\0"


class Target(NamedTuple):
    """Files to watch. Patterns match in any letter case. `*` matches dot files too; `**` is any depth of folders."""

    kind: str  # of the observations that they become
    root: Path
    patterns: tuple[str, ...]
    project_id: int = GLOBAL

    def covers(self, path: str) -> bool:
        root = f"{self.root}/"
        return path.startswith(root) and any(matches(pattern, path.removeprefix(root)) for pattern in self.patterns)


def matches(pattern: str, path: str) -> bool:
    """Whether a relative path fits a pattern like a target's."""
    names = path.lower().split("/")
    reached = {0}  # how many names the pattern's parts so far can stand for
    for part in pattern.lower().split("/"):
        if part == "**":
            reached = set(range(min(reached), len(names) + 1))
        elif not (reached := {n + 1 for n in reached if n < len(names) and fnmatchcase(names[n], part)}):
            return False
    return len(names) in reached


# Called for each project, and with None for what belongs to the user.
Watch = Callable[[Context, Project | None], Iterable[Target]]


@dataclass(kw_only=True)
class Reading:
    """What a file holds now. A source that has more to store than entries overrides `before` and `after`."""

    proposals: list[Proposal] | None = field(default_factory=list)  # None leaves the stored entries as they are
    rank: Rank = Rank.MAIN
    private: Sequence[str] = ()  # the text of its private blocks
    from_line: int = 1  # entries before this line are as they were
    findings: Sequence[Finding] = ()
    memo: object = None  # JSON for the next read of this file; see `echokeep.store.files.memo`
    watched: bool = True  # False if no target leads to this file any more
    final: bool = False  # it cannot have been caught in mid-write, so absent entries go without a second look

    def before(self, ctx: Context, db: Db) -> bool:
        """Runs in the transaction that writes the entries. False writes nothing, and has the file read again."""
        return True

    def after(self, ctx: Context, db: Db, done: Ingested) -> None:
        """Runs in the same transaction, once the entries are written."""


@dataclass(frozen=True)
class Source:
    """With no `read`, its entries come from no file: its own code hands them to `ingest`."""

    kind: str
    watch: Watch = lambda ctx, project: ()
    # Runs with no lock held. Raising `BadFile` records a finding and leaves the store alone.
    read: Callable[[Context, Project | None, Observation], Reading] | None = None
    shareable: bool = False  # its entries may go to a team
    injectable: bool = False  # its entries may reach an agent that did not ask for them
    # To keep the entries that git takes out of a checkout: gives those in a version of a file that git holds.
    keeping: Callable[[Context, Path, bytes], list[Proposal]] | None = None
    # `read` depends on nothing that another file's read stores. Many files then share one transaction.
    independent: bool = False
    # Told of files that `read` will soon be asked for.
    read_ahead: Callable[[Context, Sequence[Observation]], None] = lambda ctx, observations: None
    observed_as: str = ""  # the kind of its observations, if that is not `kind`
