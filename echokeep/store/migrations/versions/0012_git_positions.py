"""Where git stood when each file was last read."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    op.create_table(
        "git_positions",
        sa.Column("project_id", sa.Integer(), nullable=False),
        *(
            sa.Column(name, sa.String(), nullable=False)
            for name in ("path", "checkout", "commit_id", "branch", "stash")
        ),
        sa.Column("log_size", sa.Integer(), nullable=False),
        sa.Column("at", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("project_id", "path"),
    )
