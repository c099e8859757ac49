"""Alembic's entry point. `echokeep.store.migrate.upgrade` supplies the connection."""

from alembic import context

context.configure(connection=context.config.attributes["connection"])
context.run_migrations()
