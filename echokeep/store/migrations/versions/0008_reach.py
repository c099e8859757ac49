"""Each entry says whether it may be shared and injected, and each place what kind it is."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"

_NOT_PERSONAL = "kind NOT IN ('session', 'prompt', 'claude', 'code')"


def upgrade() -> None:
    for column in ("shareable", "injectable"):
        op.add_column("entries", sa.Column(column, sa.Boolean(), server_default=sa.text("0"), nullable=False))
    op.add_column("places", sa.Column("kind", sa.String(), server_default=sa.text("''"), nullable=False))
    op.execute(
        "UPDATE places SET kind = CASE WHEN path GLOB 'team:*' THEN 'team' ELSE coalesce("
        " (SELECT kind FROM files WHERE path = places.path AND kind IN ('echo', 'claude')),"
        " (SELECT e.kind FROM placements p JOIN entries e ON e.pk = p.entry WHERE p.place = places.id"
        "  ORDER BY e.kind = 'team' LIMIT 1), '') END"
    )
    # An entry whose text stands in Claude's memory alone is personal, wherever it was first seen.
    op.execute(
        "UPDATE entries SET kind = 'claude' WHERE pk IN (SELECT p.entry FROM placements p"
        " JOIN places f ON f.id = p.place JOIN entries e ON e.pk = p.entry AND e.digest = p.digest"
        " GROUP BY p.entry HAVING min(f.kind = 'claude'))"
    )
    op.execute(f"UPDATE entries SET shareable = {_NOT_PERSONAL}, injectable = kind NOT IN ('session', 'prompt')")
    triggers = op.get_bind().exec_driver_sql("SELECT name, sql FROM sqlite_master WHERE type = 'trigger'").fetchall()
    for name, sql in triggers:
        if _NOT_PERSONAL in sql:
            op.execute(f"DROP TRIGGER {name}")
            op.execute(sql.replace(_NOT_PERSONAL, "shareable"))
    # With no function call and no upsert, which would each make SQLite journal every page that an insert touches.
    # A new entry has no row in the outbox yet, and its digest is as good as a random stamp.
    op.execute("DROP TRIGGER team_entry_added")
    op.execute(
        "CREATE TRIGGER team_entry_added AFTER INSERT ON entries WHEN NEW.shareable"
        " AND EXISTS (SELECT 1 FROM team_shares WHERE project_id = NEW.project_id AND NOT applying) BEGIN"
        " INSERT INTO team_outbox (project_id, kind, subject, stamp, seen, judged, private)"
        " SELECT project_id, 'entry', NEW.pk, (NEW.digest >> 1) + NEW.pk, cursor, 0, 0 FROM team_shares"
        " WHERE project_id = NEW.project_id AND NOT applying; END"
    )
    returned = dict(map(tuple, triggers))["team_entry_returned"]
    op.execute(
        "CREATE TRIGGER team_entry_shareable AFTER UPDATE OF shareable ON entries"
        f" WHEN NEW.shareable AND NOT OLD.shareable {returned[returned.index('BEGIN') :]}"
    )
