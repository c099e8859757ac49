"""What history adds to the core. It holds no entries, so it reaches neither a team nor `search`."""

from echokeep.features.history import erasing
from echokeep.memory.extensions import Extension
from echokeep.store.table_rules import Erase, Export, Merge, Table

EXTENSION = Extension(
    tables=[
        Table("history_projects", Merge.MOVE, Export.NEVER, Erase.KEEP),
        Table("history_sessions", Merge.MOVE, Export.NEVER, Erase.KEEP),
        Table("history_events", Merge.OWN, Export.NEVER, erasing.forget),
        Table("session_summaries", Merge.MOVE, Export.NEVER, Erase.WITH_ENTRY),
    ],
    on_erase=[erasing.purge_backups],
)
