"""The tables of beetl."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "beetl_sessions",
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("checkout", sa.String(), nullable=False),
        sa.Column("file", sa.String(), nullable=False),
        sa.Column("sha256", sa.String(), nullable=False),
        sa.Column("readable", sa.Boolean(), nullable=False),
        sa.Column("session_id", sa.String(), nullable=True),
        sa.Column("finished", sa.Boolean(), nullable=False),
        sa.Column("redactions", sa.String(), nullable=False),
        sa.Column("summary", sa.String(), nullable=True),
        sa.Column("cause_hash", sa.String(), nullable=True),
        sa.PrimaryKeyConstraint("project_id", "checkout", "file"),
    )
    op.create_index("beetl_sessions_by_id", "beetl_sessions", ["project_id", "session_id"])
    op.create_table(
        "beetl_seals",
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("session_id", sa.String(), nullable=False),
        sa.Column("checkout", sa.String(), nullable=False),
        sa.Column("sha256", sa.String(), nullable=True),
        sa.Column("taken_at", sa.String(), nullable=False),
        sa.Column("file", sa.String(), nullable=True),
        sa.Column("redactions", sa.String(), nullable=True),
        sa.Column("provisional", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("project_id", "session_id", "checkout"),
    )
    op.create_index("beetl_seals_by_file", "beetl_seals", ["project_id", "checkout", "file"])
    op.create_table(
        "beetl_mirrors",
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("purged", sa.Boolean(), nullable=False),
        sa.Column("slug", sa.String(), nullable=True),
        sa.Column("error", sa.String(), nullable=True),
        sa.Column("entry_digest", sa.String(), nullable=True),
        sa.Column("mirror_stamp", sa.String(), nullable=True),
        sa.PrimaryKeyConstraint("project_id"),
    )
    # A forgotten root cause must not live on in its session's summary.
    op.execute(
        "CREATE TRIGGER beetl_cause_forgotten AFTER DELETE ON entries WHEN old.kind = 'beetl' BEGIN"
        " UPDATE beetl_sessions SET summary = json_set(summary, '$.title', NULL, '$.rootCause', NULL)"
        " WHERE project_id = old.project_id AND cause_hash = old.hash; END"
    )
