"""A list of the entries that changed, which an index in memory can follow."""

import sqlalchemy as sa
from alembic import op

revision = "0015"
down_revision = "0014"


def upgrade() -> None:
    op.create_table(
        "entry_changes",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("entry", sa.Integer(), nullable=False, unique=True),
        sqlite_autoincrement=True,
    )
    op.execute(
        "CREATE TRIGGER entry_changed AFTER UPDATE OF digest, state, injectable, project_id, layer ON entries"
        " WHEN NEW.digest != OLD.digest OR NEW.state != OLD.state OR NEW.injectable != OLD.injectable"
        " OR NEW.project_id != OLD.project_id OR (NEW.layer = 'archival') != (OLD.layer = 'archival')"
        " BEGIN DELETE FROM entry_changes WHERE entry = NEW.pk; INSERT INTO entry_changes (entry) VALUES (NEW.pk); END"
    )
