"""Outages, refusals, lost replies and late commits."""

import os
import signal
import threading

import pytest

from echokeep.base.errors import EchokeepError
from echokeep.features.team.sql import team_outbox
from tests.support.sandbox import entry, wait_until
from tests.support.team import Database, settle


def test_an_outbox_row_commits_with_its_change_or_not_at_all(machine):
    a = machine("dev-a", entry("One"))
    one = a.id("One")
    with pytest.raises(ZeroDivisionError), a.app.store.write():
        a.judge(one, "verified")
        assert a.status()["pending"] == 2
        raise ZeroDivisionError
    assert (a.status()["pending"], a.show(one)["verified"]) == (0, False)


def test_a_batch_sent_twice_changes_nothing_even_after_others_have_built_on_it(machine, database, monkeypatch):
    a, b = machine("dev-a", entry("One")), machine("dev-b")
    a.write(entry("One", "Edited."), entry("Two"))
    a.judge(a.id("Two"), "verified")
    a.call("link", source=a.id("One"), target=a.id("Two"), kind="supports")
    with monkeypatch.context() as patch, pytest.raises(EchokeepError):
        patch.setattr(team_outbox, "confirm", lambda *_: 1 / 0)  # the process dies once the server has committed
        a.sync()
    assert a.status()["pending"] == 4
    b.sync()
    b.call("verdict.undo", id=b.id("Two"), confirmed_by="--yes")
    b.call("link", source=b.id("One"), target=b.id("Two"), kind="supports", remove=True)
    b.sync()
    before = database.dump()
    assert a.sync()["pushed"] == 0
    assert database.dump() == before
    two = a.show(a.id("Two"))
    assert (two["verified"], two["links"], a.status()["pending"]) == (False, [], 0)


def test_an_outage_only_waits(machine, cluster):
    a, b = machine("dev-a"), machine("dev-b")
    cluster.stop()
    a.write(entry("Offline"))
    for _ in range(3 * a.app.settings.team.attempts):
        a.app.clock.advance(hours=1)
        assert a.job()["pending"] == 1
    assert (a.status()["dead"], a.findings()["TEAM_UNREACHABLE"]["severity"]) == (0, "warning")
    with pytest.raises(EchokeepError, match="not available"):
        a.sync()
    cluster.start()
    assert a.job()["pushed"] == 0  # still in backoff
    a.app.clock.advance(seconds=a.app.settings.team.max_backoff_seconds)
    assert a.job()["pushed"] == 1
    b.sync()
    assert (b.texts(), a.findings()) == (["About Offline."], {})


def test_a_server_that_freezes_is_given_up_on(database):
    from echokeep.features.team.server import connect

    with connect(database.url("dev-a"), timeout=1) as server:
        with server.transaction() as sql:
            backend = sql.info.backend_pid
        os.kill(backend, signal.SIGSTOP)
        try:
            with pytest.raises(EchokeepError, match="not available"):
                server.check_version()
        finally:
            os.kill(backend, signal.SIGCONT)


def test_a_project_that_fails_does_not_hold_up_another(machine, database):
    owner, a = machine("owner", enable=False), machine("dev-a")
    second = a.box.root / "second"
    second.mkdir()
    owner.call("team.grant", role="dev-a", name="second")
    a.call("team.enable", project=second, name="second")
    owner.call("team.revoke", role="dev-a", name="app")
    a.call("save", project=second, content="Still shared.")
    assert a.job()["pushed"] == 1
    assert a.status()["error"]["code"] == "TEAM_NOT_GRANTED"


def test_a_refused_row_is_dead_lettered_alone_and_repair_requeues_it(machine, database):
    a, b = machine("dev-a"), machine("dev-b")
    database.sql("ALTER TABLE echokeep.records ADD CONSTRAINT house_rule CHECK (body::text NOT LIKE '%banned%')")
    a.write(*(entry(f"Fine {number}") for number in range(9)), entry("Bad", "A banned word."), entry("Last"))
    assert a.job()["pushed"] == 10
    for _ in range(2 * a.app.settings.team.attempts):
        a.job()
    assert (a.status()["pending"], a.status()["dead"]) == (1, 0)  # no time has passed
    for _ in range(a.app.settings.team.attempts - 1):
        a.app.clock.advance(hours=1)
        a.job()
    assert (a.status()["pending"], a.status()["dead"]) == (0, 1)
    message = a.findings()["TEAM_DEAD_LETTER"]["message"]
    assert a.id("Bad") in message and "house_rule" in message and "banned" not in message
    database.sql("ALTER TABLE echokeep.records DROP CONSTRAINT house_rule")
    repaired = a.call("team.repair")
    assert (repaired["requeued"], repaired["pushed"], a.findings()) == (1, 1, {})
    b.sync()
    assert b.texts() == a.texts()


def test_repair_reconciles_both_sides(machine, database):
    a, b = machine("dev-a", entry("One"), entry("Two")), machine("dev-b", entry("Three"))
    b.judge(b.id("One"), "verified")
    settle(a, b)
    database.sql("DELETE FROM echokeep.records WHERE body::text LIKE '%About Two%'")
    with b.app.store.write() as db:  # b's cursor has run ahead of a record
        db.execute("UPDATE team_shares SET cursor = cursor + 1")
    a.write(entry("One"), entry("Two"), entry("Four"))
    settle(a, b)
    assert "About Four." not in b.texts()
    assert b.call("team.repair")["pushed"] == 1
    c = machine("dev-c")
    assert a.texts() == b.texts() == c.texts() and len(c.texts()) == 4
    assert c.show(c.id("One"))["verified_by"] == "dev-b"
    assert c.show(c.id("Two"))["author"] == "dev-a"


def test_a_server_that_was_restored_from_a_backup_is_filled_again(machine, database, cluster):
    a = machine("dev-a", entry("One"))
    backup = cluster.create_database(template=database.name)
    a.write(entry("One"), entry("Two"))
    a.sync()
    database.name = backup
    a.call("team.init", url=database.url("dev-a"))
    assert a.sync()["pushed"] == 1
    a.call("team.init", url=Database(cluster, cluster.create_database()).url("dev-a"))
    assert a.sync()["pushed"] == 2


def test_a_transaction_that_commits_late_is_not_skipped(machine, database):
    import psycopg

    a, b, c = machine("dev-a", entry("Slow", "Before.")), machine("dev-b"), machine("dev-c")
    b.write(entry("Quick"))
    with psycopg.connect(database.url("dev-a")) as slow:
        slow.execute("""UPDATE echokeep.records SET body = jsonb_set(body, '{text,content}', '"Late."')""")
        quick = threading.Thread(target=b.sync)
        quick.start()
        wait_until(lambda: not quick.is_alive() or database.sql("SELECT FROM pg_locks WHERE NOT granted"))
        c.sync()
        assert "Late." not in c.texts()
    quick.join()
    settle(a, b, c)
    assert b.texts() == c.texts() == ["About Quick.", "Late."]


def test_a_client_that_is_too_old_refuses_and_keeps_its_changes(machine, database):
    a = machine("dev-a")
    a.write(entry("One"))
    database.sql("UPDATE echokeep.version SET version = 9, oldest_client = 9")
    for attempt in (a.sync, lambda: a.call("team.init", url=database.url("dev-a"))):
        with pytest.raises(EchokeepError) as refusal:
            attempt()
        assert (refusal.value.code, refusal.value.fix[:16]) == ("TEAM_CLIENT_TOO_OLD", "Upgrade echokeep")
    assert a.findings()["TEAM_CLIENT_TOO_OLD"]["severity"] == "error"
    database.sql("UPDATE echokeep.version SET oldest_client = 1")
    assert a.sync()["pushed"] == 1
