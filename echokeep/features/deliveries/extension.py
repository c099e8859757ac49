"""What the record of deliveries adds to the core."""

from echokeep.features.deliveries import erasing
from echokeep.memory.extensions import Extension
from echokeep.store.table_rules import Erase, Export, Merge, Table

EXTENSION = Extension(
    tables=[
        Table("deliveries", Merge.MOVE, Export.NEVER, erasing.erase),
        Table("delivered", Merge.MOVE, Export.NEVER, Erase.WITH_ENTRY),
    ],
    after_ingest=[erasing.hide_private],
)
