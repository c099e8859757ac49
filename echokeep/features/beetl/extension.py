"""What beetl adds to the core."""

from echokeep.features.beetl import hints, indexing, integrity
from echokeep.memory.extensions import Extension
from echokeep.memory.source import Source
from echokeep.store.table_rules import Erase, Export, Merge, Rows, Table

EXTENSION = Extension(
    sources=[
        Source(indexing.KIND, indexing.watch, indexing.read, shareable=True, injectable=True, observed_as=hints.SESSION)
    ],
    tables=[
        Table("beetl_sessions", Merge.DROP, Export.NEVER, Erase.OWN),
        Table("beetl_seals", Merge.MOVE, Rows(), Erase.KEEP),
        # A project's standing in `~/.beetl` is not the target's.
        Table("beetl_mirrors", Merge.DROP, Export.NEVER, Erase.KEEP),
    ],
    before_merge=[integrity.inherit],
)
