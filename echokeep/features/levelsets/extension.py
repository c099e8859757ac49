"""What levelsets add to the core."""

from echokeep.features.levelsets import indexing, layout, watching
from echokeep.memory.extensions import Extension
from echokeep.memory.source import Source
from echokeep.store.table_rules import Erase, Export, Merge, Rows, Table

EXTENSION = Extension(
    sources=[Source(layout.REPORT, watching.watch, indexing.read, shareable=True, injectable=True)],
    tables=[
        Table("levelset_projects", Merge.MOVE, Rows(), Erase.KEEP),
        Table("levelset_collisions", Merge.MOVE, Rows(("mark",)), Erase.KEEP),
        Table("levelset_reports", Merge.DROP, Export.NEVER, Erase.KEEP),
        Table("levelset_signals", Merge.DROP, Export.NEVER, Erase.KEEP),
    ],
)
