"""The record of deliveries, and guards."""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    op.create_table(
        "delivered",
        sa.Column("delivery", sa.Integer(), nullable=False),
        sa.Column("entry", sa.Integer(), nullable=False),
        sa.Column("trigger", sa.String(), nullable=False),
        sa.Column("stated", sa.Boolean(), nullable=False),
        sa.Column("why", sa.String(), nullable=False),
        sa.Column("feedback", sa.String(), nullable=True),
        sa.Column("feedback_by", sa.String(), nullable=True),
        sa.Column("unheeded", sa.String(), nullable=True),
        sa.PrimaryKeyConstraint("delivery", "entry"),
    )
    op.create_index(op.f("ix_delivered_entry"), "delivered", ["entry"], unique=False)
    op.create_table(
        "deliveries",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("at", sa.String(), nullable=False),
        sa.Column("session", sa.String(), nullable=False),
        sa.Column("subagent", sa.String(), nullable=False),
        sa.Column("client", sa.String(), nullable=False),
        sa.Column("event", sa.String(), nullable=False),
        sa.Column("moment", sa.String(), nullable=False),
        sa.Column("stopped", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_index("deliveries_by_session", "deliveries", ["session", "subagent"], unique=False)
    op.create_index(op.f("ix_deliveries_project_id"), "deliveries", ["project_id"], unique=False)
    op.create_table(
        "guards",
        sa.Column("entry", sa.Integer(), nullable=False),
        sa.Column("mode", sa.String(), nullable=False),
        sa.Column("lesson", sa.String(), nullable=False),
        sa.Column("triggers", sa.String(), nullable=False),
        sa.Column("made_by", sa.String(), nullable=False),
        sa.Column("made_at", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("entry"),
    )
    # Bug sessions are read again, for their `fix`.
    op.execute("UPDATE files SET stamp = '' WHERE kind = 'beetl_session'")
