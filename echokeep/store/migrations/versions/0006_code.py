"""The tables of code."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_table(
        "citation_checks",
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("commit_id", sa.String(), nullable=True),
        sa.Column("stamp", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("project_id"),
    )
    op.create_table(
        "citations",
        sa.Column("entry", sa.Integer(), nullable=False),
        sa.Column("cited", sa.String(), nullable=False),
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("path", sa.String(), nullable=False),
        sa.Column("symbol", sa.String(), nullable=False),
        sa.Column("fingerprint", sa.LargeBinary(), nullable=False),
        sa.Column("blob", sa.String(), nullable=True),
        sa.Column("draft", sa.String(), nullable=True),
        sa.Column("problem", sa.String(), nullable=True),
        sa.Column("reason", sa.String(), nullable=True),
        sa.Column("body", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("entry", "cited"),
    )
    op.create_index("citations_by_path", "citations", ["project_id", "path"], unique=False)
    op.create_table(
        "code_calls",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("file", sa.Integer(), nullable=False),
        sa.Column("line", sa.Integer(), nullable=False),
        sa.Column("caller", sa.String(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("chain", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index(op.f("ix_code_calls_file"), "code_calls", ["file"], unique=False)
    op.create_index(op.f("ix_code_calls_name"), "code_calls", ["name"], unique=False)
    op.create_table(
        "code_files",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("path", sa.String(), nullable=False),
        sa.Column("unit", sa.String(), nullable=False),
        sa.Column("stamp", sa.String(), nullable=False),
        sa.Column("blobs", sa.String(), nullable=False),
        sa.Column("skipped", sa.String(), nullable=True),
        sa.Column("runnable", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("code_files_by_unit", "code_files", ["project_id", "unit"], unique=False)
    op.create_index("one_code_file", "code_files", ["project_id", "path"], unique=True)
    op.create_table(
        "code_imports",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("file", sa.Integer(), nullable=False),
        sa.Column("line", sa.Integer(), nullable=False),
        sa.Column("module", sa.String(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("alias", sa.String(), nullable=False),
        sa.Column("implicit", sa.Boolean(), nullable=False),
        sa.Column("target", sa.String(), nullable=True),
        sa.Column("member", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index(op.f("ix_code_imports_file"), "code_imports", ["file"], unique=False)
    op.create_index(op.f("ix_code_imports_target"), "code_imports", ["target"], unique=False)
    op.create_table(
        "code_symbols",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("file", sa.Integer(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("line", sa.Integer(), nullable=False),
        sa.Column("end_line", sa.Integer(), nullable=False),
        sa.Column("signature", sa.String(), nullable=False),
        sa.Column("doc", sa.String(), nullable=False),
        sa.Column("bases", sa.String(), nullable=False),
        sa.Column("short", sa.String(), nullable=False),
        sa.Column("words", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index(op.f("ix_code_symbols_file"), "code_symbols", ["file"], unique=False)
    op.create_index(op.f("ix_code_symbols_short"), "code_symbols", ["short"], unique=False)
    op.create_table(
        "crawls",
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("auto", sa.Boolean(), nullable=False),
        sa.Column("commit_id", sa.String(), nullable=True),
        sa.Column("at", sa.String(), nullable=True),
        sa.Column("uncommitted", sa.Integer(), nullable=False),
        sa.Column("layout", sa.String(), nullable=True),
        sa.Column("map", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("project_id"),
    )
    op.create_table(
        "untied",
        sa.Column("entry", sa.Integer(), nullable=False),
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("entry"),
    )
    op.create_index(op.f("ix_untied_project_id"), "untied", ["project_id"], unique=False)

    # The project map (kind `code`) is made anew from the code, and the global scope has none.
    citing = (
        "INTO untied (entry, project_id) SELECT pk, project_id FROM entries WHERE project_id != 0 AND kind != 'code'"
    )
    op.execute(f"INSERT {citing}")
    op.execute(
        f"CREATE TRIGGER texts_untied AFTER INSERT ON texts BEGIN INSERT OR IGNORE {citing} AND pk = new.pk; END"
    )
    op.execute(
        "CREATE TRIGGER entries_drop_citations AFTER DELETE ON entries BEGIN"
        " DELETE FROM citations WHERE entry = old.pk; DELETE FROM untied WHERE entry = old.pk; END"
    )
    op.execute(
        "CREATE TRIGGER code_files_drop_facts AFTER DELETE ON code_files BEGIN"
        " DELETE FROM code_symbols WHERE file = old.id; DELETE FROM code_imports WHERE file = old.id;"
        " DELETE FROM code_calls WHERE file = old.id; END"
    )
