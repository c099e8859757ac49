import os
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from echokeep.sources.echoes import layout, splitting, swapping
from tests.support.sandbox import append, echoes, entry, wait_until, write

OLD = entry("Old trace", "A zebrafish.", tier="Traced", date="2025-01-01")
OLDER = entry("Older trace", tier="Traced", date="2024-01-01")
LIVE, LATE = entry("Live lesson"), entry("Late lesson")
TITLE = "# Reviewer Echoes\n\n"


@pytest.fixture(autouse=True)
def short_quiet(sandbox):
    sandbox.configure(upkeep={"compact_quiet_seconds": 0.02})


@pytest.fixture
def compact(call, project):
    return lambda **options: call("compact", project=project, **options)["files"][0]


def archive(project):
    return echoes(project).parent / "archive" / "MEMORY-2026-06-01.md"


def stored(app):
    """Every entry, whatever its state."""
    app.catch_up()
    with app.store.read() as db:
        return db.rows("SELECT id, title, state, access_count FROM entries JOIN texts USING (pk) ORDER BY pk")


def codes(call):
    return [finding["code"] for finding in call("doctor")["findings"]]


def around_swap(monkeypatch, before=lambda: None, after=lambda: None):
    """Have another writer act at the worst moments."""
    real = swapping.exchange
    monkeypatch.setattr(swapping, "exchange", lambda *paths: (before(), real(*paths), after()))


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("top", ["", "\ufeff", "\ufeff" + TITLE])
def test_only_the_archival_entries_bytes_move(app, call, compact, project, newline, top):
    def saved(text):
        return text.replace("\n", newline).encode(errors="surrogateescape")

    staying = "## A label\n\n" + entry("Caf\udce9\x0c\u2028")
    original = saved(top + OLD + staying + OLDER.rstrip())
    file = write(echoes(project), original)
    file.chmod(0o640)
    before, done = stored(app), compact()
    assert file.read_bytes() == saved(top + staying)
    assert archive(project).read_bytes().endswith(saved(OLD + OLDER.rstrip()))
    assert archive(project).with_suffix(".md.bak").read_bytes() == original
    assert (stored(app), done["moved"]) == (before, [before[0][0], before[2][0]])
    assert file.stat().st_mode & 0o777 == archive(project).stat().st_mode & 0o777 == 0o640
    assert call("search", project=project, query="zebrafish")["archived_matches"] == 1
    (found,) = call("search", project=project, query="zebrafish", archived=True, record=False)["results"]
    assert (found["id"], found["path"]) == (before[0][0], str(archive(project)))
    assert compact()["moved"] == []


def test_a_dry_run_writes_nothing(compact, project):
    file = write(echoes(project), OLD + LIVE)
    assert len(compact(dry_run=True)["moved"]) == 1
    assert ([path for path in project.rglob("*") if path.is_file()], file.read_text()) == ([file], OLD + LIVE)


@pytest.mark.parametrize("days", [0, 1])
def test_equal_repeats_keep_their_own_ids(app, compact, project, clock, days):
    file = write(echoes(project), OLD * 3)
    first, used, third = (row[0] for row in stored(app))
    with app.store.write() as db:
        db.execute("UPDATE entries SET last_access = '2026-06-01', access_count = 1 WHERE id = ?", (used,))
    before = stored(app)
    assert compact()["moved"] == [first, third]
    assert (file.read_text(), stored(app)) == (OLD, before)

    clock.advance(days=days)
    with app.store.write() as db:
        db.execute("UPDATE entries SET last_access = NULL")
    assert compact()["moved"] == [used]
    assert stored(app) == before
    assert sum(path.read_text().count(OLD) for path in archive(project).parent.glob("*.md")) == 3


@pytest.mark.parametrize(
    "tangle", [f"<private>\n{entry('Hidden')}</private>\n", "<private>never closed\n", "stray </private>\n"]
)
def test_an_entry_that_private_tags_tie_to_others_stays(compact, project, tangle):
    file = write(echoes(project), OLD + tangle + OLDER + LIVE)
    assert compact()["tangled"] == 1
    assert file.read_text() == OLD + tangle + LIVE


def test_an_entry_moves_with_its_own_private_block_and_quoted_header(compact, project):
    moving = OLD + f"<private>\nmine\n</private>\n```\n{LATE}```\n"
    file = write(echoes(project), moving + LIVE)
    compact()
    assert file.read_text() == LIVE
    assert archive(project).read_text().endswith(moving)


PIECES = [OLD, LIVE, "## Label\n", "```\n", "```py\n", "<private>", "</private>", "text", "\n", "\r\n", "\r"]


@given(st.lists(st.sampled_from(PIECES), max_size=14), st.sets(st.integers(0, 8)))
def test_a_split_loses_no_byte_and_changes_no_entry(pieces, chosen):
    data = "".join(pieces).encode()
    drafts = splitting.read(data).drafts
    kept, taken = splitting.split(data, {draft.line for number, draft in enumerate(drafts) if number in chosen})
    moved = b"".join(taken.values())
    assert sorted(kept + moved) == sorted(data)
    after = splitting.read(kept).drafts + splitting.read(moved).drafts
    assert sorted((d.title, d.content) for d in after) == sorted((d.title, d.content) for d in drafts)


def test_a_file_that_is_written_during_the_quiet_time_is_left_alone(app, compact, project, monkeypatch):
    file = write(echoes(project), OLD + LIVE)
    stored(app)
    monkeypatch.setattr(app.stopping, "wait", lambda seconds: append(file, "more\n"))
    done = compact()
    assert (done["error"]["code"], done["moved"]) == ("FILE_BUSY", [])
    assert file.read_text().startswith(OLD + LIVE) and not archive(project).parent.exists()


def test_an_archive_that_is_written_meanwhile_is_not_overwritten(app, compact, project, monkeypatch):
    write(echoes(project), OLD + LIVE)
    stored(app)
    monkeypatch.setattr(app.stopping, "wait", lambda seconds: write(archive(project), OLDER) and False)
    assert (compact()["error"]["code"], archive(project).read_text()) == ("FILE_BUSY", OLDER)


def test_the_role_lock_is_held_for_the_swap(compact, project, monkeypatch):
    write(echoes(project), OLD + LIVE)
    lock, held = layout.role_lock(project, "reviewer"), []
    around_swap(monkeypatch, before=lambda: held.append(lock.is_dir()))
    compact()
    assert (held, lock.exists()) == ([True], False)


def test_a_symbolic_link_is_not_replaced(compact, project):
    real = write(echoes(project).with_name("real.md"), OLD + LIVE)
    echoes(project).symlink_to(real)
    assert compact()["error"]["code"] == "FILE_NOT_REGULAR"
    assert echoes(project).is_symlink()


def rename_over(file, text):
    write(file.with_name(".MEMORY.md.abcdef"), text).replace(file)


@pytest.mark.parametrize("atomic", [True, False])
@pytest.mark.parametrize(
    "writer", ["appends before", "appends after", "has it open", "renames before", "renames after"]
)
def test_an_agent_that_writes_during_compact_keeps_its_entry(app, compact, project, monkeypatch, writer, atomic):
    file = write(echoes(project), OLD + LIVE)
    before = stored(app)
    if not atomic:
        monkeypatch.setattr(swapping, "_exchange_at_once", lambda *paths: False)
    with file.open("ab", buffering=0) as opened:
        moments = {
            "appends before": {"before": lambda: append(file, LATE)},
            "appends after": {"after": lambda: append(file, LATE)},
            "has it open": {"after": lambda: opened.write(LATE.encode())},
            "renames before": {"before": lambda: rename_over(file, OLD + LIVE + LATE)},
            "renames after": {"after": lambda: rename_over(file, OLD + LIVE + LATE)},
        }
        with monkeypatch.context() as patch:
            around_swap(patch, **moments[writer])
            compact()
    assert file.read_text().count(LATE) == 1
    compact()
    assert (file.read_text(), archive(project).read_text().count(OLD)) == (LIVE + LATE, 1)
    assert stored(app)[:-1] == before


def test_a_late_repeat_of_the_last_entry_is_merged_too(compact, project, monkeypatch):
    file = write(echoes(project), OLD + LIVE)
    around_swap(monkeypatch, before=lambda: append(file, LIVE))
    compact()
    assert file.read_text() == LIVE * 2


def test_a_whole_new_version_that_was_displaced_is_put_back(app, compact, project, monkeypatch):
    file = write(echoes(project), OLD + LIVE)
    edited = OLD + entry("Live lesson", "Edited.")
    around_swap(monkeypatch, before=lambda: rename_over(file, edited), after=lambda: append(file, LATE))
    assert compact()["error"]["code"] == "FILE_BUSY"
    assert file.read_text() == edited + LATE
    assert [row[2] for row in stored(app)] == ["active"] * 3


def test_two_new_versions_are_both_kept(compact, project, monkeypatch):
    file = write(echoes(project), OLD + LIVE)
    around_swap(monkeypatch, before=lambda: rename_over(file, LATE), after=lambda: rename_over(file, OLDER))
    assert compact()["error"]["code"] == "COMPACT_CONFLICT"
    assert (file.read_text(), archive(project).with_suffix(".md.bak").read_text()) == (OLDER, LATE)


def test_a_write_long_after_is_merged_once_even_past_another_compaction(app, compact, project):
    file = write(echoes(project), OLD + LIVE)
    with file.open("a") as opened:
        compact()
        append(file, OLDER)
        assert compact()["moved"]
        opened.write(LATE)
    assert stored(app)[-1][1:3] == ("Late lesson", "active")
    archive(project).with_suffix(".md.bak").touch()
    app.catch_up()
    assert file.read_text() == LIVE + LATE


@pytest.mark.parametrize("moment", ["before", "after"])
def test_a_compaction_that_was_cut_short_doubles_nothing(app, compact, project, monkeypatch, moment):
    def crash():
        raise KeyboardInterrupt

    file = write(echoes(project), OLD + LIVE + OLD)
    before = stored(app)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        around_swap(patch, **{moment: crash})
        compact()
    compact()
    assert (file.read_text(), archive(project).read_text().count(OLD), stored(app)) == (LIVE, 2, before)


def test_the_backup_brings_back_no_entry_that_is_deleted_later(app, compact, project):
    file = write(echoes(project), OLD + LIVE)
    compact()
    write(file, TITLE)
    assert [row[2] for row in stored(app)] == ["active", "missing"]


def test_doctor_suggests_it_only_for_a_long_file_that_it_would_shorten(call, compact, project):
    file = write(echoes(project), LIVE + "line\n" * 150)
    call("gc")
    assert "COMPACT_SUGGESTED" not in codes(call)
    append(file, OLD)
    call("gc")
    assert "COMPACT_SUGGESTED" in codes(call)
    compact()
    assert "COMPACT_SUGGESTED" not in codes(call)


def test_doctor_notices_when_a_file_grows_long(call, project):
    file = write(echoes(project), OLD + LIVE)
    call("gc")
    assert "COMPACT_SUGGESTED" not in codes(call)
    append(file, "line\n" * 150)
    assert "COMPACT_SUGGESTED" in codes(call)


def test_it_is_scheduled_only_by_a_setting(app, call, project):
    file = write(echoes(project), OLD + LIVE)
    call("run.once", paths=[])
    assert file.read_text() == OLD + LIVE
    upkeep = app.settings.upkeep.model_copy(update={"compact_seconds": 3600})
    app.settings = app.settings.model_copy(update={"upkeep": upkeep})
    call("run.once", paths=[])
    assert file.read_text() == LIVE


def test_under_a_real_daemon_an_agent_that_appends_as_it_starts_loses_nothing(sandbox, project):
    file = write(echoes(project), OLD * 200 + entry("Pinned", tier="Etched"))
    sandbox.start(project)
    lessons = [entry(f"Lesson {number}", tier="Etched") for number in range(300)]

    def agent():
        while not os.path.exists(file.parent / "archive") and not ended.is_set():
            pass
        for lesson in lessons:
            append(file, lesson)

    ended, thread = threading.Event(), threading.Thread(target=agent)
    thread.start()
    try:
        assert sandbox.json("compact")["moved"] == 200
    finally:
        ended.set()
        thread.join()
    assert [file.read_text().count(lesson) for lesson in lessons] == [1] * 300
    wait_until(lambda: sandbox.ask("status")["projects"][0]["entries"] == 501)
