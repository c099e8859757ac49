"""What sharing adds to the core."""

from echokeep.features.team import privacy
from echokeep.memory.extensions import Extension
from echokeep.memory.source import Source
from echokeep.store.table_rules import Erase, Export, Merge, Rows, Table

EXTENSION = Extension(
    sources=[Source("team", shareable=True, injectable=True)],
    tables=[
        # Carrying a share over would send the target's entries to a server that nobody chose for them.
        *(Table(f"team_{name}", Merge.DROP, Export.NEVER, Erase.KEEP) for name in ("shares", "versions", "links")),
        *(Table(f"team_{name}", Merge.DROP, Export.NEVER, Erase.OWN) for name in ("outbox", "keys")),
        Table("team_lost", Merge.MOVE, Rows(), Erase.OWN),
    ],
    after_ingest=[privacy.withdraw_private],
    before_merge=[privacy.refuse_merge],
)
