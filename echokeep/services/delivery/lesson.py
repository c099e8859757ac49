"""An entry on its way to an agent."""

from dataclasses import dataclass
from pathlib import Path

from echokeep.api.entries import Entry
from echokeep.model.entries import FIX_LABEL
from echokeep.model.quoting import Quote, cut

# Characters of an entry that are quoted when no part of it stands out.
EXCERPT = 480
_FIX_CHARACTERS = 240


@dataclass(frozen=True)
class Lesson:
    pk: int
    hash: str
    entry: Entry
    text: str  # the part of it to quote
    why: str
    trigger: str = ""
    stated: bool = False
    chance: float = 1

    @property
    def quote(self) -> Quote:
        entry = self.entry
        marks = ", ".join([source_of(entry), *["verified"] * entry.verified])
        cure = f" {cut(entry.evidence, _FIX_CHARACTERS)}" if entry.evidence.startswith(FIX_LABEL) else ""
        return Quote(entry.id, marks, entry.title, self.text + cure, entry.warnings)


def source_of(entry: Entry) -> str:
    """The file and line, as an agent in the project would name them; else where the entry came from."""
    if not (entry.path and entry.path.startswith("/")):
        return ", ".join(filter(None, (entry.kind, entry.author, entry.date)))
    path = entry.path.removeprefix(f"{entry.project}/") if entry.project else entry.path
    if path.startswith("/") and path.startswith(home := f"{Path.home().resolve()}/"):
        path = f"~/{path.removeprefix(home)}"
    place = f"{path}:{entry.line}" if entry.line else path
    # An instruction file's rule is current, whenever it was first seen.
    return place if entry.kind.endswith("instructions") else f"{place}, {entry.date}"
