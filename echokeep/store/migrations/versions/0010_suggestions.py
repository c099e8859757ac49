"""Suggestions, and what the `consolidate` job knows about each entry."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"

_ABOUT_OLD = "(SELECT suggestion FROM suggested_entries WHERE entry = OLD.pk)"


def upgrade() -> None:
    op.create_table(
        "suggestions",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("project_id", sa.Integer(), nullable=False),
        *(sa.Column(name, sa.String(), nullable=False) for name in ("kind", "key", "reason", "details")),
        sa.Column("weight", sa.Float(), nullable=False),
        sa.Column("needs", sa.Integer(), nullable=False),
        *(sa.Column(name, sa.String(), nullable=False) for name in ("made_at", "state")),
        *(sa.Column(name, sa.String()) for name in ("advice", "decided_by", "decided_at", "undo")),
        sqlite_autoincrement=True,
    )
    op.create_index("one_suggestion", "suggestions", ["project_id", "kind", "key"], unique=True)
    op.create_table(
        "suggested_entries",
        *(sa.Column(name, sa.Integer(), primary_key=True) for name in ("suggestion", "entry")),
        *(sa.Column(name, sa.Integer(), nullable=False) for name in ("project_id", "position")),
    )
    op.create_index("ix_suggested_entries_entry", "suggested_entries", ["entry"])
    op.add_column("entries", sa.Column("compared", sa.Integer(), server_default=sa.text("0"), nullable=False))
    op.add_column("entries", sa.Column("ends", sa.String()))
    waiting = sa.text("compared <= embedded AND state = 'active' AND injectable")
    op.create_index("entries_to_compare", "entries", ["pk"], sqlite_where=waiting)
    op.create_index("entries_ending", "entries", ["ends"], sqlite_where=sa.text("ends IS NOT NULL"))
    op.execute(
        "CREATE TRIGGER suggestion_deleted AFTER DELETE ON suggestions"
        " BEGIN DELETE FROM suggested_entries WHERE suggestion = OLD.id; END"
    )
    # A reason quotes its entries, so it goes with their text: on an edit, a private block or an erasure.
    op.execute(
        "CREATE TRIGGER suggested_text_deleted AFTER DELETE ON texts BEGIN"
        " UPDATE entries SET compared = 0, ends = NULL WHERE pk = OLD.pk AND compared;"
        " UPDATE entries SET compared = 0"
        f"  WHERE pk IN (SELECT entry FROM suggested_entries WHERE suggestion IN {_ABOUT_OLD});"
        f" DELETE FROM suggestions WHERE id IN {_ABOUT_OLD} AND +state = 'open';"
        f" UPDATE suggestions SET reason = '', details = '{{}}', advice = NULL WHERE id IN {_ABOUT_OLD};"
        " END"
    )
    # What arrived while an entry was away was not compared with it.
    op.execute(
        "CREATE TRIGGER compare_returned_entry AFTER UPDATE OF state, project_id, layer ON entries"
        " WHEN NEW.compared AND NEW.state = 'active' AND (OLD.state != 'active' OR OLD.project_id != NEW.project_id"
        "  OR OLD.layer = 'archival' AND NEW.layer != 'archival')"
        " BEGIN UPDATE entries SET compared = 0 WHERE pk = NEW.pk; END"
    )
