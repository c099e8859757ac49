"""What planning adds to the core."""

from echokeep.memory.extensions import Extension
from echokeep.store.table_rules import Erase, Merge, Rows, Table

EXTENSION = Extension(
    tables=[
        Table("plans", Merge.MOVE, Rows(("title", "created_at")), Erase.KEEP),
        Table("plan_steps", Merge.OWN, Rows(parent=("plan", "plans")), Erase.KEEP),
        Table("ideas", Merge.MOVE, Rows(("title", "created_at"), parent=("plan", "plans")), Erase.KEEP),
    ]
)
