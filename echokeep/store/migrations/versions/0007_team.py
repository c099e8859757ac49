"""The tables of team."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.create_table(
        "team_keys",
        sa.Column("entry", sa.Integer(), nullable=False),
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("key", sa.String(), nullable=False),
        sa.Column("born", sa.Integer(), nullable=True),
        sa.PrimaryKeyConstraint("entry"),
    )
    op.create_index("one_key", "team_keys", ["project_id", "key"], unique=True)
    op.create_table(
        "team_links",
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("source", sa.String(), nullable=False),
        sa.Column("target", sa.String(), nullable=False),
        sa.Column("made_by", sa.String(), nullable=False),
        sa.Column("at", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("project_id", "kind", "source", "target"),
    )
    op.create_table(
        "team_lost",
        sa.Column("entry", sa.Integer(), nullable=False),
        sa.Column("digest", sa.Integer(), nullable=False),
        sa.Column("hash", sa.String(), nullable=False),
        sa.Column("title", sa.String(), nullable=False),
        sa.Column("content", sa.String(), nullable=False),
        sa.Column("author", sa.String(), nullable=False),
        sa.Column("reason", sa.String(), nullable=False),
        sa.Column("at", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("entry", "digest"),
    )
    op.create_table(
        "team_outbox",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("subject", sa.String(), nullable=False),
        sa.Column("stamp", sa.Integer(), nullable=False),
        sa.Column("seen", sa.Integer(), nullable=False),
        sa.Column("base", sa.Integer(), nullable=True),
        sa.Column("hash", sa.String(), nullable=True),
        sa.Column("judged", sa.Boolean(), server_default=sa.text("0"), nullable=False),
        sa.Column("private", sa.Boolean(), server_default=sa.text("0"), nullable=False),
        sa.Column("attempts", sa.Integer(), server_default=sa.text("0"), nullable=False),
        sa.Column("not_before", sa.Float(), server_default=sa.text("0"), nullable=False),
        sa.Column("dead", sa.Boolean(), server_default=sa.text("0"), nullable=False),
        sa.Column("error", sa.String(), nullable=True),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index(op.f("ix_team_outbox_project_id"), "team_outbox", ["project_id"], unique=False)
    op.create_index("one_change", "team_outbox", ["project_id", "kind", "subject"], unique=True)
    op.create_table(
        "team_shares",
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("writer", sa.String(), nullable=False),
        sa.Column("remote", sa.String(), nullable=False),
        sa.Column("enabled", sa.Boolean(), nullable=False),
        sa.Column("cursor", sa.Integer(), server_default=sa.text("0"), nullable=False),
        sa.Column("applying", sa.Boolean(), server_default=sa.text("0"), nullable=False),
        sa.Column("synced_at", sa.String(), nullable=True),
        sa.Column("failures", sa.Integer(), server_default=sa.text("0"), nullable=False),
        sa.Column("not_before", sa.Float(), server_default=sa.text("0"), nullable=False),
        sa.Column("error", sa.String(), nullable=True),
        sa.PrimaryKeyConstraint("project_id"),
    )
    op.create_table(
        "team_versions",
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("digest", sa.Integer(), nullable=False),
        sa.Column("key", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("project_id", "digest"),
    )
    for name, body in _TRIGGERS.items():
        op.execute(f"CREATE TRIGGER team_{name} {body}")


_PERSONAL = "('session', 'prompt', 'claude', 'code')"
_REMOTE_RANK = 2


def _shared(project: str) -> str:
    return f"EXISTS (SELECT 1 FROM team_shares WHERE project_id = {project} AND NOT applying)"


def _note(
    kind: str,
    subject: str,
    project: str,
    *,
    tables: str = "",
    where: str = "1",
    base: str = "NULL",
    hash: str = "NULL",
    judged: str = "0",
    private: str = "0",
) -> str:
    """Add an outbox row. A further change joins the row that is waiting, which keeps its starting point."""
    return f"""
        INSERT INTO team_outbox (project_id, kind, subject, stamp, seen, base, hash, judged, private)
        SELECT s.project_id, '{kind}', {subject}, random(), s.cursor, {base}, {hash}, {judged}, {private}
        FROM team_shares s {tables} WHERE s.project_id = {project} AND NOT s.applying AND {where}
        ON CONFLICT (project_id, kind, subject) DO UPDATE SET stamp = excluded.stamp, attempts = 0, not_before = 0,
            dead = 0, error = NULL, base = coalesce(base, excluded.base), judged = judged OR excluded.judged,
            private = private OR excluded.private;"""


# What the files held before this edit, which may be older than the text that was shown.
_BASE = f"""(
    SELECT coalesce(max(iif(p.digest = OLD.digest, p.digest, NULL)), max(p.digest),
        iif(OLD.state = 'missing', OLD.digest, NULL))
    FROM placements p JOIN places f ON f.id = p.place WHERE p.entry = OLD.pk AND f.rank != {_REMOTE_RANK})"""
_JUDGED = f"e.hash = NEW.hash AND +e.project_id = NEW.project_id AND e.kind NOT IN {_PERSONAL}"
_VERDICT = f"""WHEN {_shared("NEW.project_id")} BEGIN
    {_note("entry", "e.pk", "NEW.project_id", tables=", entries e", where=_JUDGED, judged="1")}
    {_note("verdict", "NEW.hash", "NEW.project_id", where=f"EXISTS (SELECT 1 FROM entries e WHERE {_JUDGED})")}
    END"""


def _link(row: str) -> str:
    # Links within a topic are left out: every machine derives them from the server's order.
    note = _note(
        "link",
        f"{row}.kind || ' ' || {row}.source || ' ' || {row}.target",
        "e.project_id",
        tables=", entries e",
        where=f"e.pk = {row}.source AND ({row}.made_by != 'written' OR e.topic IS NULL)",
    )
    return f"WHEN {row}.made_by != 'automatic' BEGIN {note} END"


_TRIGGERS = {
    "entry_added": f"""AFTER INSERT ON entries WHEN {_shared("NEW.project_id")} AND NEW.kind NOT IN {_PERSONAL}
        BEGIN {_note("entry", "NEW.pk", "NEW.project_id")} END""",
    # A digest of 0 is a text that was blanked because it has become private.
    "entry_edited": f"""AFTER UPDATE OF digest ON entries
        WHEN {_shared("NEW.project_id")} AND NEW.digest != OLD.digest AND NEW.kind NOT IN {_PERSONAL} BEGIN
        {_note("entry", "NEW.pk", "NEW.project_id", base=_BASE, private="NEW.digest = 0")}
        DELETE FROM team_lost WHERE entry = NEW.pk AND NEW.digest = 0;
        END""",
    "entry_credited": f"""AFTER UPDATE OF origin ON entries WHEN NEW.kind NOT IN {_PERSONAL}
        BEGIN {_note("entry", "NEW.pk", "NEW.project_id")} END""",
    "entry_returned": f"""AFTER UPDATE OF state ON entries
        WHEN OLD.state = 'missing' AND NEW.state != 'missing' AND NEW.kind NOT IN {_PERSONAL}
        BEGIN {_note("entry", "NEW.pk", "NEW.project_id")} END""",
    "entry_deleted": f"""AFTER DELETE ON entries BEGIN
        {_note("deletion", "k.key", "OLD.project_id", tables=", team_keys k", where="k.entry = OLD.pk",
               hash="OLD.hash")}
        DELETE FROM team_outbox WHERE project_id = OLD.project_id AND kind = 'entry' AND subject = OLD.pk || '';
        DELETE FROM team_keys WHERE entry = OLD.pk;
        DELETE FROM team_lost WHERE entry = OLD.pk;
        END""",
    "text_forgotten": f"""AFTER INSERT ON tombstones BEGIN
        {_note("entry", "e.pk", "e.project_id", tables=", team_lost l JOIN entries e ON e.pk = l.entry",
               where="l.hash = NEW.hash")}
        DELETE FROM team_lost WHERE hash = NEW.hash;
        END""",
    "verdict_added": f"AFTER INSERT ON verdicts {_VERDICT}",
    "verdict_changed": f"AFTER UPDATE ON verdicts {_VERDICT}",
    "verdict_cleared": f"AFTER DELETE ON verdicts BEGIN {_note('verdict', 'OLD.hash', 'OLD.project_id')} END",
    "link_added": f"AFTER INSERT ON links {_link('NEW')}",
    "link_changed": f"AFTER UPDATE ON links {_link('NEW')}",
    "link_removed": f"AFTER DELETE ON links {_link('OLD')}",
}  # fmt: skip
