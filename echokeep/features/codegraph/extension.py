"""What the code graph adds to the core."""

from echokeep.features.codegraph.sql import cited, moved
from echokeep.memory.context import Context
from echokeep.memory.extensions import Extension, Merging
from echokeep.memory.ingest import Ingested
from echokeep.memory.source import Source
from echokeep.store.db import Db
from echokeep.store.table_rules import Erase, Export, Merge, Rows, Table


def _tie_soon(ctx: Context, db: Db, done: Ingested) -> None:
    """An entry can be tied only to code that still exists."""
    if done.added or done.edited:
        db.after_commit(lambda: ctx.run_soon("stale"))


def _keep_marks(db: Db, merging: Merging, twins: dict[int, int]) -> None:
    target = merging.target
    moved.prefer_old_ties(db, merging.source_id, target.id, twins, old=merging.source_path, new=target.path)


EXTENSION = Extension(
    # Each machine makes its own project map.
    sources=[Source("code", injectable=True)],
    tables=[
        Table("citations", Merge.MOVE, Rows(), Erase.OWN),
        Table("untied", Merge.MOVE, Export.NEVER, Erase.OWN),
        Table("citation_checks", Merge.MOVE, Export.NEVER, Erase.KEEP),
        *(Table(name, Merge.DROP, Export.NEVER, Erase.KEEP) for name in ("crawls", "code_files")),
        *(Table(f"code_{facts}", Merge.OWN, Export.NEVER, Erase.KEEP) for facts in ("symbols", "imports", "calls")),
    ],
    after_ingest=[_tie_soon],
    on_move=[_keep_marks],
    about_files=[cited.tied_to],
)
