"""What Inner Flame adds to the core."""

from echokeep.memory.extensions import Extension
from echokeep.store.table_rules import Erase, Merge, Rows, Table

EXTENSION = Extension(
    tables=[
        Table("flame_assumptions", Merge.MOVE, Rows(), Erase.KEEP),
        Table("flame_scores", Merge.MOVE, Rows(("team", "task", "scored_at", "score")), Erase.KEEP),
    ]
)
