"""The SQLite store: tables, migrations, the queue and all SQL."""
