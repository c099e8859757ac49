import random
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from daemon.offline import call_offline
from daemon.repair import repair, restore
from echokeep.base.errors import EchokeepError
from echokeep.model.propose import content_hash
from echokeep.store import backups, health
from tests.support.sandbox import append, echoes, entry, write


@pytest.fixture
def home(sandbox, empty_store):
    sandbox.home.create()
    shutil.copy(empty_store, sandbox.home.store)
    return sandbox.home


@pytest.fixture
def ask(home, project):
    """Like `call`, but with the store closed in between."""

    def ask(operation, **arguments):
        return call_offline(home, operation, arguments, None)

    write(echoes(project), entry("First") + entry("Second", "zebrafish"))
    ask("project.add", paths=[str(project)])
    return ask


def sql(home, statement, *parameters):
    with closing(sqlite3.connect(home.store)) as db, db:
        return db.execute(statement, parameters).fetchall()


def counters(home):
    return dict(sql(home, "SELECT title, access_count FROM entries JOIN texts USING (pk) WHERE state = 'active'"))


def scribble(home, table):
    ((page,),) = sql(home, "SELECT rootpage FROM sqlite_master WHERE name = ?", table)
    ((size,),) = sql(home, "PRAGMA page_size")
    with home.store.open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(random.Random(1).randbytes(size))


DAMAGE = {
    "overwritten": lambda home: home.store.write_bytes(b"not a database\n" * 999),
    "cut short": lambda home: home.store.write_bytes(home.store.read_bytes()[:9000]),
    "emptied": lambda home: home.store.write_bytes(b""),
    "one page": lambda home: scribble(home, "texts"),
}


def test_a_sound_or_absent_store_is_left_alone(home, ask):
    before = home.store.read_bytes()
    assert repair(home) == []
    assert home.store.read_bytes() == before
    backups.remove(home.store)
    assert (repair(home), home.store.exists()) == ([], False)


@pytest.mark.parametrize("kind", DAMAGE)
def test_a_damaged_store_is_set_aside_restored_and_rescanned(home, ask, project, kind):
    sql(home, "UPDATE entries SET access_count = 3")
    backup = ask("backup")["path"]
    append(echoes(project), entry("Third"))
    DAMAGE[kind](home)
    damaged = home.store.read_bytes()
    with pytest.raises(EchokeepError) as failure:
        ask("backup")
    assert failure.value.code == "STORE_CORRUPT"

    assert backup in repair(home)[1]
    assert counters(home) == {"First": 3, "Second": 3, "Third": 0}
    (aside,) = home.data_dir.glob("damaged-*/store.db")
    assert kind == "one page" or aside.read_bytes() == damaged
    assert repair(home) == []


def test_a_damaged_backup_is_passed_over(home, ask):
    older, newer = ask("backup")["path"], ask("backup")["path"]
    Path(newer).write_bytes(Path(newer).read_bytes()[:20000])
    DAMAGE["overwritten"](home)
    assert older in repair(home)[1]


def test_with_no_backup_the_projects_are_salvaged_and_ids_come_out_the_same(home, ask):
    ids = sql(home, "SELECT id FROM entries ORDER BY id")
    scribble(home, "entries")
    assert "no backup" in repair(home)[1]
    assert sql(home, "SELECT id FROM entries ORDER BY id") == ids


@pytest.mark.parametrize("damaged", [False, True])
def test_forgotten_text_does_not_come_back(home, ask, tmp_path, damaged):
    backup = Path(ask("backup", file=str(tmp_path / "elsewhere.db"))["path"])
    sql(home, "INSERT INTO tombstones VALUES (?)", content_hash("zebrafish"))
    if damaged:
        scribble(home, "texts")
    restore(home, backup)
    assert counters(home) == {"First": 0}
    assert b"zebrafish" not in home.store.read_bytes()


def test_a_restore_keeps_later_projects_and_edits_and_can_be_undone(home, ask, project, sandbox):
    ask("backup")
    write(echoes(project), entry("First", "Edited.") + entry("Second", "zebrafish"))
    write(echoes(sandbox.root / "later"), entry("Later"))
    ask("project.add", paths=[str(project), str(sandbox.root / "later")])
    sql(home, "UPDATE entries SET access_count = 5")
    done = restore(home, None)
    assert counters(home) == {"First": 0, "Second": 0, "Later": 0}
    assert sql(home, "SELECT hash FROM entries WHERE pk = 1") == [(content_hash("Edited."),)]
    restore(home, done.replaced)
    assert set(counters(home).values()) == {5}


def test_a_restore_tells_no_team_that_an_edit_was_an_erasure(home, ask, project):
    sql(home, "INSERT INTO team_shares (project_id, name, writer, remote, enabled) VALUES (1, 'app', 'w', 'r', 0)")
    ask("backup")
    write(echoes(project), entry("First", "Edited.") + entry("Second", "zebrafish"))
    ask("status")
    restore(home, None)
    assert sql(home, "SELECT subject, private FROM team_outbox") == [("1", 0)]


def test_a_newer_store_is_not_repaired_but_can_be_rolled_back(home, ask):
    ask("backup")
    sql(home, "UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(EchokeepError) as refusal:
        repair(home)
    assert refusal.value.code == "STORE_TOO_NEW"
    with health.untouched(restore(home, None).replaced) as db:
        assert db.value("SELECT version_num FROM alembic_version") == "9999"
    assert ask("status")["projects"][0]["entries"] == 2


@pytest.mark.parametrize("content", [None, b"", b"## Inscribed" * 500])
def test_a_file_that_is_no_backup_is_refused(home, ask, tmp_path, content):
    file, before = tmp_path / "wrong.db", home.store.read_bytes()
    if content is not None:
        write(file, content)
    with pytest.raises(EchokeepError) as refusal:
        restore(home, file)
    assert (refusal.value.code, refusal.value.path, home.store.read_bytes()) == ("BACKUP_UNUSABLE", str(file), before)


def test_restore_is_refused_while_the_daemon_runs(sandbox, project):
    write(echoes(project), entry("First"))
    daemon = sandbox.start(project)
    backup = sandbox.json("backup")["path"]
    assert backup in [each["path"] for each in sandbox.json("backup", "--list")["backups"]]
    assert sandbox.json("restore", backup, code=1)["error"]["code"] == "DAEMON_RUNNING"
    assert repair(sandbox.home) == []
    daemon.kill()
    assert sandbox.json("restore", backup)["entries"] == 1
