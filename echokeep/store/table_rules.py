"""What happens to a table's rows in a merge, an export and an erasure. A test fails for a table that does not say."""

from collections.abc import Callable, Iterable
from enum import Enum, auto
from typing import NamedTuple

from echokeep.store.db import Db
from echokeep.store.suggestions import erase_quotes
from echokeep.store.texts import Text


class Merge(Enum):
    """When its project is merged into another, a row ..."""

    MOVE = auto()  # follows its `project_id` and its `entry`; where the target has that key, the target's row stands
    DROP = auto()  # is deleted by its `project_id`
    OWN = auto()  # belongs to no project, or is seen to by code of its own


class Rows(NamedTuple):
    """Exported column by column. A row belongs to a project by its `project_id`, else its `entry`, else its parent."""

    # For a table whose `id` is only a number: the columns by which a row is known in another store.
    known_by: tuple[str, ...] = ()
    # The column that holds the `id` of a row in a table named before this one, and that table.
    parent: tuple[str, str] | None = None


class Export(Enum):
    NEVER = auto()  # it is made again, or it means something on this machine only
    OWN = auto()  # it has a type of line in the export format


class Erase(Enum):
    """When an entry is erased, a row ..."""

    WITH_ENTRY = auto()  # is deleted by its `entry`
    OWN = auto()  # is seen to by a trigger, or by the code that deletes entries
    KEEP = auto()  # stays, since it holds nothing of an entry


# Takes these texts out of a table. It runs before their entries are deleted, in the store and in each backup.
Eraser = Callable[[Db, list[Text]], None]


class Table(NamedTuple):
    name: str
    merge: Merge
    export: Rows | Export
    erase: Erase | Eraser


def present(db: Db, tables: Iterable[Table]) -> list[Table]:
    """Those that this store has. A backup from before an upgrade has fewer."""
    names = set(db.column("SELECT name FROM sqlite_schema WHERE type = 'table'"))
    return [table for table in tables if table.name in names]


CORE_TABLES = (
    Table("entries", Merge.MOVE, Export.OWN, Erase.OWN),
    Table("texts", Merge.OWN, Export.OWN, Erase.OWN),
    Table("places", Merge.OWN, Export.OWN, Erase.KEEP),
    Table("placements", Merge.OWN, Export.OWN, Erase.WITH_ENTRY),
    Table("links", Merge.OWN, Export.OWN, Erase.OWN),
    Table("verdicts", Merge.OWN, Export.OWN, Erase.OWN),
    Table("tombstones", Merge.OWN, Export.OWN, Erase.KEEP),
    # Append-only; its readers follow `merged` events.
    Table("audit", Merge.OWN, Export.OWN, Erase.KEEP),
    Table("search_days", Merge.MOVE, Rows(), Erase.KEEP),
    Table("verify_requests", Merge.MOVE, Rows(), Erase.WITH_ENTRY),
    Table("entry_triggers", Merge.MOVE, Rows(), Erase.WITH_ENTRY),
    Table("suggestions", Merge.MOVE, Rows(("kind", "key")), erase_quotes),
    Table("suggested_entries", Merge.MOVE, Rows(parent=("suggestion", "suggestions")), Erase.WITH_ENTRY),
    Table("entry_changes", Merge.OWN, Export.NEVER, Erase.WITH_ENTRY),
    Table("vectors", Merge.MOVE, Export.NEVER, Erase.OWN),
    Table("session_items", Merge.OWN, Export.NEVER, Erase.KEEP),
    Table("git_positions", Merge.DROP, Export.NEVER, Erase.KEEP),
    Table("projects", Merge.OWN, Export.OWN, Erase.KEEP),
    *(Table(name, Merge.DROP, Export.NEVER, Erase.KEEP) for name in ("worktrees", "observations", "files", "findings")),
    *(Table(name, Merge.OWN, Export.NEVER, Erase.KEEP) for name in ("jobs", "meta")),
)
