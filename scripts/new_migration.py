"""Drafts the next migration from how the tables have changed: python -m scripts.new_migration NAME"""

import sys
import tempfile
from pathlib import Path

from alembic.autogenerate import produce_migrations, render_python_code
from alembic.migration import MigrationContext
from alembic.operations.ops import UpgradeOps
from sqlmodel import SQLModel

from echokeep.base.discovery import modules
from echokeep.services.extensions import parts
from echokeep.store.db import Db
from echokeep.store.migrate import MIGRATIONS, open_store, revisions


def differences(db: Db) -> UpgradeOps:
    """What the tables in the code have that this store has not."""
    modules("echokeep.store.tables")
    parts("tables")
    # FTS5's tables are made by hand in the first migration.
    options = {"include_name": lambda name, kind, _: kind != "table" or not name.startswith("keywords")}
    changes = produce_migrations(MigrationContext.configure(db.alchemy, opts=options), SQLModel.metadata).upgrade_ops
    assert changes is not None
    return changes


def main(name: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        store = open_store(Path(folder) / "store.db")
        with store.write() as db:
            changes = differences(db)
        store.close()
    if changes.is_empty():
        sys.exit("The migrations already build the tables.")
    code = render_python_code(changes).replace("sqlmodel.sql.sqltypes.AutoString", "sa.String")
    steps = "\n".join(line for line in code.splitlines() if "###" not in line)
    latest = revisions()[-1]
    target = MIGRATIONS / "versions" / f"{int(latest) + 1:04}_{name}.py"
    target.write_text(
        f'"""{name}"""\n\nimport sqlalchemy as sa\nfrom alembic import op\n\nrevision = "{int(latest) + 1:04}"\n'
        f'down_revision = "{latest}"\n\n\ndef upgrade() -> None:\n{steps}\n'
    )
    print(target)


if __name__ == "__main__":
    main(*sys.argv[1:])
