import sqlite3

import pytest

from echokeep.model.settings.daemon import Queue
from echokeep.store import meta, queue
from echokeep.store.queue import Hint
from jobs.registry import Handler, Outcome, handlers
from tests.support.sandbox import append, echoes, entry, write

HINT = Hint("probe", "/nowhere/file", 0)
SETTINGS = Queue()


def rows(app, *states):
    with app.store.read() as db:
        return queue.observations(db, *states)


@pytest.fixture
def handle_with(app, monkeypatch):
    def handle_with(commit):
        monkeypatch.setitem(handlers(), "probe", Handler("probe", lambda *_: commit))
        queue.enqueue(app.store, [HINT], due=app.clock().timestamp())

    return handle_with


def test_many_events_on_a_busy_path_are_one_pending_observation(app):
    queue.enqueue(app.store, [HINT], due=0)
    claimed = queue.claim(app.store, SETTINGS, now=0)
    queue.enqueue(app.store, [HINT] * 3000, due=0)
    assert len(rows(app, "pending")) == 1
    assert queue.claim(app.store, SETTINGS, now=0) is None
    with app.store.write() as db:
        queue.confirm(db, claimed, now=0)
    assert queue.claim(app.store, SETTINGS, now=0).hint == HINT


def test_change_during_claim_is_not_lost(app, call, project, monkeypatch):
    file, real = write(echoes(project), entry("First")), handlers()["echo"]

    def prepare(ctx, found, observation):
        commit = real.prepare(ctx, found, observation)
        if "Second" not in file.read_text():
            append(file, entry("Second"))
            queue.enqueue(ctx.store, [observation.hint], due=0)
        return commit

    monkeypatch.setitem(handlers(), "echo", Handler("echo", prepare))
    assert [e["title"] for e in call("list", project=project)["entries"]] == ["First", "Second"]


def test_a_stale_claim_is_recovered_and_cannot_confirm(app):
    queue.enqueue(app.store, [HINT], due=0)
    stale = queue.claim(app.store, SETTINGS, now=0)
    assert queue.recover(app.store, now=SETTINGS.lease_seconds - 1) == 0
    assert queue.recover(app.store, now=SETTINGS.lease_seconds) == 1
    assert queue.claim(app.store, SETTINGS, now=SETTINGS.lease_seconds).hint == HINT
    with pytest.raises(queue.ClaimLost), app.store.write() as db:
        queue.confirm(db, stale, now=0)


def test_failures_back_off_then_go_dead_and_can_be_retried(app, call, clock, handle_with):
    def fail(db):
        meta.put(db, "half", "done")
        raise RuntimeError("broken")

    handle_with(fail)
    for wait in (1, 2, 4, 8):
        assert app.worker.step()
        clock.advance(seconds=wait - 0.5)
        assert not app.worker.step()
        clock.advance(seconds=0.5)
    assert app.worker.step()
    [dead] = call("queue.list")["observations"]
    assert (dead["state"], dead["attempts"], dead["error"]) == ("dead", 5, "RuntimeError: broken")
    assert [finding["code"] for finding in call("doctor")["findings"]] == ["QUEUE_DEAD"]
    with app.store.read() as db:
        assert meta.get(db, "half") is None

    handlers()["probe"] = Handler("probe", lambda *_: lambda db: Outcome())
    assert call("queue.retry") == {"retried": 1, "queue": {"pending": 0, "claimed": 0, "dead": 0}}
    assert call("doctor")["findings"] == []


def test_an_old_dead_letter_gets_another_chance(app, call, clock):
    queue.enqueue(app.store, [HINT], due=0)
    now = clock().timestamp()
    queue.fail(app.store, queue.claim(app.store, SETTINGS, now=now), "broken", Queue(attempts=1), now=now)
    assert call("job.run", name="recovery")["revived"] == 0
    clock.advance(hours=1)
    assert call("job.run", name="recovery")["revived"] == 1
    assert [row.attempts for row in rows(app, "pending")] == [0]


def test_a_clock_set_back_strands_nothing(app):
    queue.enqueue(app.store, [HINT], due=10**9)
    assert queue.claim(app.store, SETTINGS, now=10**9 - 86400).hint == HINT


def test_confirmed_rows_are_pruned(app, handle_with):
    for _ in range(SETTINGS.keep_confirmed + 20):
        handle_with(lambda db: Outcome())
        app.worker.step()
    assert len(rows(app, "confirmed")) == SETTINGS.keep_confirmed


@pytest.mark.parametrize("change", ["DELETE FROM audit", "UPDATE audit SET actor = 'someone'"])
def test_the_audit_trail_is_append_only(app, call, project, change):
    write(echoes(project), entry("One"))
    call("list", project=project)
    with pytest.raises(sqlite3.IntegrityError, match="append-only"), app.store.write() as db:
        db.execute(change)
