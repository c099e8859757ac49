"""The tables of levelsets."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "levelset_projects",
        sa.Column("project_id", sa.Integer(), primary_key=True),
        sa.Column("automatic", sa.Boolean(), nullable=False),
        sa.Column("due", sa.Float(), nullable=True),
        sa.Column("last_number", sa.Integer(), nullable=False),
    )
    op.create_table(
        "levelset_reports",
        sa.Column("path", sa.String(), primary_key=True),
        sa.Column("project_id", sa.Integer(), nullable=False, index=True),
        sa.Column("conversation", sa.String(), nullable=True),
        sa.Column("tier", sa.Integer(), nullable=True),
        sa.Column("date", sa.String(), nullable=True),
        sa.Column("written", sa.Float(), nullable=False),
        sa.Column("modified", sa.Float(), nullable=False),
        sa.Column("digest", sa.String(), nullable=False),
        sa.Column("withholds", sa.Boolean(), nullable=False),
    )
    op.create_table(
        "levelset_signals",
        sa.Column("path", sa.String(), primary_key=True),
        sa.Column("project_id", sa.Integer(), nullable=False, index=True),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("type", sa.String(), nullable=False),
        sa.Column("sender", sa.String(), nullable=False),
        sa.Column("addressee", sa.String(), nullable=False),
        sa.Column("subject", sa.String(), nullable=False),
        sa.Column("urgent", sa.Boolean(), nullable=False),
        sa.Column("open", sa.Boolean(), nullable=False),
    )
    op.create_table(
        "levelset_collisions",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("project_id", sa.Integer(), nullable=False, index=True),
        sa.Column("mark", sa.String(), nullable=False),
    )
