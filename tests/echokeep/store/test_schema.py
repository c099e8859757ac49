from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlmodel import SQLModel

from echokeep.discovery import modules


def test_the_migrations_build_the_tables(app):
    modules("echokeep.store.tables")
    options = {"include_name": lambda name, kind, _: kind != "table" or not name.startswith("keywords")}
    with app.store.write() as db:
        assert compare_metadata(MigrationContext.configure(db.alchemy, opts=options), SQLModel.metadata) == []
