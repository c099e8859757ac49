"""What guards add to the core."""

from echokeep.memory.extensions import Extension
from echokeep.store.table_rules import Erase, Export, Merge, Table

# Never exported, so that no file which is imported can make one.
EXTENSION = Extension(tables=[Table("guards", Merge.MOVE, Export.NEVER, Erase.WITH_ENTRY)])
