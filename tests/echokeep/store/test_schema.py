from scripts.new_migration import differences


def test_the_migrations_build_the_tables(app):
    with app.store.write() as db:
        assert differences(db).as_diffs() == []
        db.execute("DROP TABLE meta")
        assert [change for change, _ in differences(db).as_diffs()] == ["add_table"]
