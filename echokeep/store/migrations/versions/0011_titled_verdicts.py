"""A verdict or an erasure may hold for a body under one title alone. Those stored so far hold under any."""

from hashlib import sha256

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"

_UNDER_VERDICT = (
    "e.hash BETWEEN substr(NEW.hash, 1, 48) AND substr(NEW.hash, 1, 48) || '~'"
    " AND NEW.hash IN (e.hash, substr(e.hash, 1, 48) || e.title_key)"
    " AND coalesce(NEW.title_key, e.title_key) = e.title_key"
)
_TRIGGER_CHANGES = {
    "team_verdict_added": ("e.hash = NEW.hash", _UNDER_VERDICT),
    "team_verdict_changed": ("e.hash = NEW.hash", _UNDER_VERDICT),
    "team_entry_deleted": ("OLD.hash", "OLD.hash || OLD.title_key"),
    "team_text_forgotten": ("hash = NEW.hash", "hash LIKE substr(NEW.hash, 1, 48) || '%'"),
}


def _title_key(title: str) -> str:
    return sha256(" ".join(title.casefold().split()).encode()).hexdigest()[:16]


def upgrade() -> None:
    op.add_column("entries", sa.Column("title_key", sa.String(), server_default=sa.text("''"), nullable=False))
    op.add_column("verdicts", sa.Column("title_key", sa.String(), nullable=True))
    bind = op.get_bind()
    if titles := [(_title_key(title), pk) for pk, title in bind.exec_driver_sql("SELECT pk, title FROM texts")]:
        bind.exec_driver_sql("UPDATE entries SET title_key = ? WHERE pk = ?", titles)
    for name, change in _TRIGGER_CHANGES.items():
        sql = bind.exec_driver_sql("SELECT sql FROM sqlite_master WHERE name = ?", (name,)).scalar_one()
        op.execute(f"DROP TRIGGER {name}")
        bind.exec_driver_sql(sql.replace(*change))
