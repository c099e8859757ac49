import sqlite3
import threading
from contextlib import closing

import pytest

from daemon.dispatch import dispatch
from echokeep.base.errors import EchokeepError
from echokeep.features.backup.purge import purge_backups
from echokeep.store import backups, entries, health, verdicts
from echokeep.store.db import Store
from echokeep.store.migrate import open_store, revision_of, revisions, upgrade
from tests.support.sandbox import append, echoes, entry, write


def upkeep(call, **options):
    return call("job.run", name="upkeep", **options)


def rows(path, query):
    with health.untouched(path) as db:
        return db.column(query)


def test_an_empty_store_is_not_backed_up(app):
    assert dispatch(app, "job.run", {"name": "upkeep"})["backup"] is None
    assert not backups.folder_of(app.store.path).exists()


def test_a_backup_is_one_private_file_with_what_was_only_in_the_wal(app, call, project):
    write(echoes(project), entry("Kept"))
    assert upkeep(call)["wal_emptied"]
    (file,) = backups.folder_of(app.store.path).iterdir()
    assert rows(file, "SELECT title FROM texts") == ["Kept"]
    assert (file.stat().st_mode & 0o777, file.parent.stat().st_mode & 0o777) == (0o600, 0o700)


def test_a_dry_run_writes_no_backup(app, call):
    assert upkeep(call, dry_run=True)["backup"] is None
    assert backups.listed(app.store.path) == []


def test_rotation_keeps_the_newest_whatever_the_clock_does_and_spares_manual_ones(app, call, clock):
    manual, taken = call("backup")["path"], []
    for jump in (1, 400, -900, 1, 1, -5, 1, 1, 1):
        clock.advance(days=jump)
        taken.append(upkeep(call)["backup"])
    assert [str(backup.path) for backup in backups.listed(app.store.path)] == [*reversed(taken[-7:]), manual]


def test_what_a_killed_backup_left_is_removed(app, call):
    left = write(backups.folder_of(app.store.path) / ".00001-20260101T000000Z-manual.db.tmp", "half")
    upkeep(call)
    assert not left.exists()


def test_backup_never_overwrites(app, call, project):
    file = write(project / "notes.db", "mine")
    with pytest.raises(EchokeepError) as refusal:
        call("backup", file=file)
    assert (refusal.value.code, file.read_text()) == ("FILE_EXISTS", "mine")


def test_a_backup_does_not_wait_for_the_writer(app, call, clock):
    with app.store.write() as db:
        verdicts.forget_hash(db, "uncommitted")
        thread = threading.Thread(target=lambda: backups.take(app.store.path, "manual", now=clock()))
        thread.start()
        thread.join(60)
        assert not thread.is_alive()
    assert rows(backups.listed(app.store.path)[0].path, "SELECT hash FROM tombstones") == []


def test_the_keyword_index_is_merged_in_several_steps(app, call, project):
    for role in range(3):
        words = (" ".join(f"w{role}x{n}y{i}" for i in range(200)) for n in range(150))
        write(echoes(project, f"role{role}"), "".join(entry(f"Entry {n}", body) for n, body in enumerate(words)))
    assert upkeep(call)["changed"] > 1
    assert rows(app.store.path, "SELECT count(DISTINCT segid) FROM keywords_idx") == [1]
    assert upkeep(call)["changed"] == 0


def test_a_damaged_keyword_index_is_found_and_displaces_no_backup(app, call, project):
    write(echoes(project), "".join(entry(f"Entry {n}") for n in range(50)))
    good = upkeep(call)["backup"]
    with app.store.write() as db:
        db.execute("DELETE FROM keywords_data WHERE id > 10")
    with pytest.raises(EchokeepError) as failure:
        upkeep(call)
    assert (failure.value.code, failure.value.path) == ("STORE_CORRUPT", str(app.store.path))
    assert [str(file) for file in backups.folder_of(app.store.path).iterdir()] == [good]
    assert "STORE_CORRUPT" in {finding["code"] for finding in call("doctor")["findings"]}


def test_erased_text_leaves_the_backups(app, call, project):
    file = write(echoes(project), entry("Gone", "zebrafish") + entry("Hidden", "Open.\nquokka") + entry("Stays"))
    upkeep(call)
    write(file, file.read_text().replace("quokka", "<private>quokka</private>"))
    append(file, entry("Later"))
    app.catch_up()
    with app.store.write() as db:
        pk, content_hash = db.rows("SELECT pk, hash FROM entries ORDER BY pk")[0]
        verdicts.forget_hash(db, content_hash)
        entries.delete(db, [pk], app.extensions.tables)
    assert purge_backups(app)
    (backup,) = backups.folder_of(app.store.path).iterdir()
    assert b"zebrafish" not in backup.read_bytes() and b"quokka" not in backup.read_bytes()
    assert rows(backup, "SELECT content FROM texts") == ["Open.", "About Stays."]
    health.check(backup)


def test_a_backup_comes_before_a_migration_and_only_then(tmp_path):
    path = tmp_path / "store.db"
    with closing(Store(path)) as old:
        upgrade(old, "0001")
    open_store(path).close()
    open_store(path).close()
    (backup,) = backups.listed(path)
    assert (backup.reason, revision_of(backup.path), revision_of(path)) == ("migration", "0001", revisions()[-1])


def test_a_newer_store_is_refused_untouched(tmp_path, empty_store):
    path = write(tmp_path / "a ?#% b" / "store.db", empty_store.read_bytes())
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("PRAGMA journal_mode = DELETE")
        db.execute("UPDATE alembic_version SET version_num = '9999'")
    before = path.read_bytes()
    with pytest.raises(EchokeepError) as refusal:
        open_store(path)
    assert refusal.value.code == "STORE_TOO_NEW"
    assert (path.read_bytes(), list(path.parent.iterdir())) == (before, [path])
