from echokeep.store.table_rules import Erase, Merge, Rows


def columns(db, table):
    return set(db.column("SELECT name FROM pragma_table_info(?)", (table,)))


def test_every_table_says_how_it_merges_exports_and_is_erased(app):
    with app.store.read() as db:
        made = db.column("SELECT name FROM pragma_table_list WHERE schema = 'main' AND type = 'table'")
    ours = [name for name in made if not name.startswith(("sqlite_", "alembic_"))]
    assert sorted(table.name for table in app.extensions.tables) == sorted(ours)


def test_each_rule_has_the_columns_that_it_goes_by(app):
    with app.store.read() as db:
        for table in app.extensions.tables:
            has = columns(db, table.name)
            assert table.merge is not Merge.DROP or "project_id" in has, table.name
            assert table.merge is not Merge.MOVE or has & {"project_id", "entry"}, table.name
            assert table.erase is not Erase.WITH_ENTRY or "entry" in has, table.name
            assert table.erase is not Erase.KEEP or "entry" not in has, table.name
            if isinstance(table.export, Rows):
                assert table.export.parent or has & {"project_id", "entry"}, table.name
