"""Many files share a transaction, and a large one takes several."""

import sqlite3
import threading
from dataclasses import replace

import pytest

from daemon import handling
from daemon.batches import MANY_FILES, batches
from echokeep.store import meta, queue
from echokeep.store.queue import Hint, Observation
from jobs import source_file
from jobs.registry import handlers
from tests.support.sandbox import append, echoes, entry, wait_until, write

ROLES = [f"role{number:02}" for number in range(12)]


def stored(app, column="title"):
    with app.store.read() as db:
        return db.column(f"SELECT {column} FROM entries JOIN texts USING (pk) WHERE state = 'active' ORDER BY 1")


def rows(app, *states):
    with app.store.read() as db:
        return queue.observations(db, *states)


@pytest.fixture
def many(call, project):
    return [write(echoes(project, role), entry(role)) for role in ROLES]


@pytest.fixture
def intercept(monkeypatch):
    """Put `around(observation, commit)` in the place of each echo file's commit, once the file is read."""

    def intercept(around):
        real = handlers()["echo"]
        wrapped = replace(real, prepare=lambda ctx, project, row: around(row, real.prepare(ctx, project, row)))
        monkeypatch.setitem(handlers(), "echo", wrapped)

    return intercept


@pytest.fixture
def short_parts(monkeypatch):
    """Two entries to a part, and one part to a transaction."""
    monkeypatch.setattr(source_file, "_ENTRIES_AT_ONCE", 2)
    monkeypatch.setattr(handling, "_LONGEST_SECONDS", 0)


def test_many_small_files_share_a_few_transactions(app, many, monkeypatch):
    monkeypatch.setattr(handling, "_LONGEST_SECONDS", 600)
    monkeypatch.setattr(handling, "_READING_SECONDS", 600)
    statements = []
    with app.store.exclusive() as db:
        db.raw.set_trace_callback(statements.append)
    app.catch_up(tie=False)
    assert stored(app) == ROLES
    assert statements.count("PRAGMA synchronous = FULL") == 1


@pytest.mark.parametrize("when", ["read", "commit"])
def test_one_bad_file_of_a_batch_fails_alone(app, many, intercept, when):
    def around(row, commit):
        def fail(db=None):
            if db:
                commit(db)
            raise sqlite3.IntegrityError("no good")

        if row.path != str(many[5]):
            return commit
        return fail if when == "commit" else fail()

    intercept(around)
    app.catch_up()
    assert stored(app) == ROLES[:5] + ROLES[6:]
    assert [(row.path, row.attempts) for row in rows(app, "pending", "claimed")] == [(str(many[5]), 1)]
    with app.store.read() as db:
        assert db.value("SELECT count(*) FROM keywords") == len(ROLES) - 1


def test_a_change_to_a_file_that_waits_in_a_batch_is_not_lost(app, many, intercept):
    def around(row, commit):
        if row.path == str(many[-1]):
            append(many[0], entry("Late"))
            queue.enqueue(app.store, [Hint("echo", str(many[0]), row.project_id)], due=0)
        return commit

    intercept(around)
    app.catch_up()
    assert stored(app) == ["Late", *ROLES]


def test_a_hang_is_blamed_on_its_own_file(app, many, intercept):
    blamed = []
    intercept(lambda row, commit: blamed.append(app.shared(handling.AtWork).longest == row) or commit)
    app.catch_up()
    assert blamed == [True] * len(ROLES)
    assert app.shared(handling.AtWork).longest is None


def test_a_file_stored_in_parts_has_the_ids_and_links_of_one_stored_whole(app, call, project, short_parts):
    twins = entry("Twin") * 3
    write(echoes(project), entry("First", supersedes="Last") + twins + entry("Other") + entry("Last"))
    app.catch_up()
    in_parts = stored(app, "id || title || state"), stored(app)
    assert in_parts[1] == ["First", "Other", "Twin", "Twin", "Twin"]

    with app.store.write() as db:
        for table in ("links", "placements", "texts", "entries", "files"):
            db.execute(f"DELETE FROM {table}")
        db.execute("INSERT INTO keywords (keywords) VALUES ('delete-all')")
    source_file._ENTRIES_AT_ONCE = 1000
    app.catch_up()
    assert (stored(app, "id || title || state"), stored(app)) == in_parts


def test_a_stop_between_parts_loses_nothing_even_if_the_file_changes_back(app, call, project, short_parts, intercept):
    before = entry("Old") + entry("Last")
    path = write(echoes(project), before)
    app.catch_up()
    write(path, "".join(entry(f"New {number}") for number in range(5)) + before)
    real = handlers()["echo"]
    intercept(lambda row, commit: lambda db: app.stopping.set() or commit(db))
    app.catch_up()
    assert stored(app) == ["Last", "New 0", "New 1", "Old"]

    handlers()["echo"] = real
    write(path, before)
    app.stopping.clear()
    app.worker.recover()
    app.catch_up()
    assert stored(app) == ["Last", "Old"]


def test_a_writer_that_waits_gets_its_turn_before_the_bulk_is_done(app, many, intercept, monkeypatch):
    monkeypatch.setattr(handling, "_SHORTEST_SECONDS", 0)
    seen = []

    def other_writer():
        with app.store.write() as db:
            seen.append(db.value("SELECT count(*) FROM entries"))
            meta.put(db, "probe", "1")

    other = threading.Thread(target=other_writer)

    def around(row, commit):
        def first(db):
            other.start()
            wait_until(lambda: app.store.awaited)
            return commit(db)

        return first if row.path == str(many[0]) else commit

    intercept(around)
    app.catch_up()
    other.join()
    assert (seen, stored(app)) == ([1], ROLES)


def test_the_loop_takes_a_new_change_while_bulk_work_is_still_reading(app, project, many, intercept):
    def around(row, commit):
        if row.path == str(many[3]):
            late = write(echoes(project, "late"), entry("Late"))
            queue.enqueue(app.store, [Hint("echo", str(late), row.project_id)], due=0)
            wait_until(lambda: "Late" in stored(app))
        return commit

    intercept(around)
    app.rescan(False)
    loop = threading.Thread(target=app.worker.run, args=[lambda: None])
    loop.start()
    try:
        wait_until(lambda: not rows(app, "pending", "claimed"))
    finally:
        app.stopping.set()
        app.store.queue_changed.set()
        loop.join()
    assert stored(app) == ["Late", *ROLES]


def test_a_small_project_goes_before_a_large_one_that_came_first(app):
    line = [Observation(pk, "echo", f"/nowhere/{pk}", 1, False, "pending", 0, 0, None) for pk in range(MANY_FILES)]
    small = replace(line[0], id=MANY_FILES, path="/elsewhere", project_id=2)
    with app.store.read() as db:
        assert [batch.rows for batch in batches(db, [*line, small])] == [[small], line]


@pytest.mark.parametrize(("entries", "is_bulk"), [(10, False), (2001, True)])
def test_a_file_that_was_emptied_is_bulk_work_if_it_was_large(app, call, project, entries, is_bulk):
    write(echoes(project), "".join(entry(f"Step {number}") for number in range(entries)))
    app.catch_up()
    write(echoes(project), "")
    app.rescan(False)
    with app.store.read() as db:
        assert [batch.is_bulk for batch in batches(db, list(queue.observations(db, "pending")))] == [is_bulk]


def test_forgotten_and_rejected_texts_stay_so_in_a_file_smaller_than_their_number(app, call, project):
    names = ["Ant", "Bee", "Cat", "Dog", "Eel", "Fox"]
    write(echoes(project), "".join(map(entry, names)))
    app.catch_up()
    ids = {each["title"]: each["id"] for each in call("list", project=project)["entries"]}
    for name in names[:3]:
        call("forget", project=project, id=ids[name], confirmed_by="--yes")
    for name in names[3:]:
        call("verdict.give", project=project, id=ids[name], kind="rejected", reason="no", confirmed_by="--yes")
    write(echoes(project, "one"), entry("Cat"))
    write(echoes(project, "two"), entry("Fox"))
    app.catch_up()
    assert stored(app) == []


def test_scheduled_jobs_can_wait_for_bulk_work(app, many, intercept, monkeypatch):
    monkeypatch.setattr("daemon.batches.MANY_FILES", len(ROLES))
    seen = []
    job = threading.Thread(target=lambda: (app.worker.wait_for_bulk(60), seen.append(stored(app))))
    intercept(lambda row, commit: (row.path == str(many[0]) and job.start()) or commit)
    app.catch_up()
    job.join()
    assert seen == [ROLES]


def test_many_entries_leave_in_parts(app, call, project, short_parts):
    path = write(echoes(project), "".join(map(entry, ROLES)))
    app.catch_up()
    write(path, entry(ROLES[0]))
    left = []
    app.extensions = replace(app.extensions, after_ingest=[lambda ctx, db, done: left.append(len(done.removed))])
    app.catch_up()
    assert (stored(app), list(filter(None, left))) == (ROLES[:1], [2, 2, 2, 2, 2, 1])
    with app.store.read() as db:
        assert db.value("SELECT count(*) FROM placements") == 1


@pytest.mark.parametrize("link", ["**Tags**: topic:release", "**Supersedes**: Step {before}"])
def test_the_work_for_a_chain_of_successors_grows_with_its_length(app, call, project, link):
    def steps(role, length):
        texts = (
            f"## Notes — Step {role}{n} (2026-01-05)\n{link.format(before=f'{role}{n - 1}')}\n\nWay {role}{n}.\n\n"
            for n in range(length)
        )
        write(echoes(project, role), "".join(texts).replace("release", role))
        ticks = []
        with app.store.exclusive() as db:
            db.raw.set_progress_handler(lambda: ticks.append(1), 1000)
        app.catch_up(tie=False)
        return len(ticks)

    short, long = steps("a", 100), steps("b", 800)
    assert stored(app) == ["Step a99", "Step b799"]
    assert long < 12 * short
