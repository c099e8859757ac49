"""Terminal hashes: what moves one, and all that must not."""

import shutil
from datetime import timedelta

import pytest

from echokeep.base.errors import EchokeepError
from echokeep.features.beetl import integrity
from echokeep.memory.extensions import Merging
from echokeep.store import audit, files, projects
from tests.support.beetl import digest, redactions, session, session_path, slug_of
from tests.support.sandbox import commit_all, git, write

EDITED, MISSING = ["TERMINAL_EDITED"], ["TERMINAL_MISSING"]


@pytest.fixture
def sealed(call, project, clock):
    """A finished session of a mirrored project, whose hash was taken an hour ago."""
    path = session(project)
    call("global.enable", project=project)
    clock.advance(hours=1)
    return path


def accept(call, project, session_id="s1", **more):
    return call("global.accept", **{"project": project, "session": session_id, "reason": "a typo", **more})


def test_open_sessions_may_change(project, codes):
    for title in ("first", "second"):
        session(project, status="open", title=title)
        assert codes() == []
    session(project, title="third")
    assert codes() == []
    session(project, title="fourth")
    assert codes() == EDITED


@pytest.mark.parametrize("status", ["Closed", "WONTFIX", "won't fix", " duplicate ", "abandoned.", "ｒesolved"])
def test_every_spelling_of_a_terminal_status_is_sealed(project, codes, status):
    session(project, status=status)
    assert codes() == []
    session(project, status=status, title="edited")
    assert codes() == EDITED


@pytest.mark.parametrize(
    ("content", "others"),
    [("{", ["BEETL_SESSION_INVALID"]), (b"\0", ["BEETL_SESSION_INVALID"]), ('{"id": "s2", "status": "closed"}', [])],
)
def test_breaking_a_file_or_changing_its_id_is_an_edit(sealed, codes, content, others):
    original = sealed.read_bytes()
    write(sealed, content)
    assert codes() == others + EDITED
    write(sealed, original)
    assert codes() == []


def test_a_moved_file_is_followed(sealed, project, codes):
    sealed.rename(write(session_path(project, "archive/2026/s1"), ""))
    assert codes() == []
    session(project, file="archive/2026/s1", title="edited")
    assert codes() == EDITED


def test_a_clean_copy_does_not_cover_for_the_original(sealed, project, codes):
    shutil.copy(sealed, session_path(project, "a-copy"))
    session(project, title="edited")
    assert codes() == ["BEETL_SESSION_DUPLICATE", *EDITED]


def test_deleting_and_writing_again_is_an_edit(sealed, project, codes, layer):
    recorded = digest(sealed)
    sealed.unlink()
    assert codes() == MISSING
    assert (layer.sessions(project), layer.hashes(project)) == ({}, {"s1": recorded})
    session(project, title="edited")
    assert codes() == EDITED


def test_each_new_redaction_sanctions_one_change(sealed, project, codes, clock, layer):
    first = clock.now.replace(microsecond=0)
    session(project, rootCause="gone", events=redactions(first))
    assert codes() == []
    assert layer.hashes(project) == {"s1": digest(sealed)}
    session(project, rootCause="more", events=redactions(first))
    assert codes() == EDITED
    session(project, rootCause="more", events=redactions(first, first))
    assert codes() == []


@pytest.mark.parametrize(
    ("at", "cause"), [("2026-06-01T11:59:59Z", "is dated earlier"), ("06/07/2026", "no ISO 8601 date")]
)
def test_a_redaction_that_does_not_count_says_why(sealed, call, project, at, cause):
    session(project, events=redactions(at))
    (finding,) = call("doctor")["findings"]
    assert (finding["code"], finding["severity"], finding["path"]) == ("TERMINAL_EDITED", "error", str(sealed))
    assert cause in finding["message"]


@pytest.mark.parametrize("at", ["2026-06-01T12:00:00Z", "2026-06-01T07:30:00-05:00", "2026-06-01 12:30", "2026-06-01"])
def test_a_redaction_may_be_dated_in_any_iso_form(sealed, project, codes, at):
    session(project, events=redactions(at))
    assert codes() == []


def test_a_future_redaction_excuses_nothing_further(sealed, project, codes, clock):
    session(project, events=redactions("2030-01-01T00:00:00Z"))
    assert codes() == []
    for at in ("2030-01-01T00:00:00Z", "2030-01-01T01:00:00+01:00", "2031-01-01T00:00:00Z"):
        session(project, title="edited", events=redactions(at))
        assert codes() == EDITED


def test_a_later_sync_does_not_outdate_a_redaction(sealed, project, codes, clock, layer):
    made = clock.now
    clock.advance(hours=1)
    session(project, "s2")
    assert codes() == []
    assert layer.entry(project)["lastSyncAt"] == "2026-06-01T14:00:00Z"
    session(project, rootCause="gone", events=redactions(made))
    assert codes() == []


def test_a_redaction_that_reopens_does_not_free_the_session(sealed, project, codes, clock):
    session(project, status="open", events=redactions(clock.now))
    assert codes() == []
    session(project, title="edited", events=redactions(clock.now))
    assert codes() == EDITED


def listed(project, **hashes):
    return {slug_of(project): {"path": project, "lastSyncAt": "2026-05-01T00:00:00Z", "terminalHashes": hashes}}


@pytest.mark.parametrize(
    ("events", "expected"),
    [((), EDITED), (["2026-04-01"], EDITED), (["2026-06-02"], EDITED), (["2026-05-01T00:00:00Z"], [])],
)
def test_the_registry_tells_of_an_edit_before_the_first_sync(project, layer, codes, clock, events, expected):
    layer.register(listed(project, s1=digest(session(project))))
    session(project, title="edited", events=redactions(*events))
    assert codes() == expected
    clock.advance(days=30)
    session(project, title="edited", events=redactions(*events))
    assert codes() == expected


def test_a_hash_taken_while_the_registry_was_corrupt_yields_to_it(project, layer, codes):
    recorded = digest(session(project))
    session(project, title="edited")
    write(layer.registry, "{")
    assert codes() == ["GLOBAL_REGISTRY_CORRUPT"]
    layer.register(listed(project, s1=recorded))
    assert codes() == EDITED


def test_purging_before_the_first_sync_keeps_the_registrys_hashes(call, project, layer, codes):
    layer.register(listed(project, s1=digest(session(project))))
    session(project, title="edited")
    call("global.purge", project=project)
    assert (layer.entries(), codes()) == ({}, EDITED)


def test_removing_and_adding_the_project_launders_nothing(sealed, call, project, codes):
    call("project.remove", project=project)
    session(project, title="edited")
    assert codes() == []
    call("project.add", paths=[project])
    assert codes() == EDITED


def test_accepting_is_audited_and_covers_one_change(sealed, app, call, project, codes, layer):
    old = digest(sealed)
    new = digest(session(project, title="edited"))
    accept(call, project, reason="rotated password=hunter2hunter2")
    assert (codes(), layer.hashes(project)) == ([], {"s1": new})
    with app.store.read() as db:
        (event,) = audit.history(db, "beetl:s1")
    assert (event.action, event.old, event.new, event.actor) == ("accepted", old, new, "tester")
    assert event.note == "rotated password=[REDACTED]"
    session(project)
    assert codes() == EDITED


def test_accepting_a_reopening_or_a_deletion_lets_the_hash_go(sealed, call, project, codes, layer):
    session(project, status="open")
    accept(call, project)
    session(project, status="open", title="at work")
    assert (codes(), layer.hashes(project)) == ([], {})
    session(project, title="done again")
    assert (codes(), layer.hashes(project)) == ([], {"s1": digest(sealed)})
    sealed.unlink()
    accept(call, project)
    assert (codes(), layer.hashes(project)) == ([], {})


def test_what_accept_refuses(sealed, call, project, codes):
    def refusal(*arguments, **more):
        with pytest.raises(EchokeepError) as raised:
            accept(call, project, *arguments, **more)
        return raised.value.code

    assert refusal() == refusal("unknown") == "NOTHING_TO_ACCEPT"
    session(project, title="shown")
    assert refusal(reason=" ") == "BAD_USAGE"
    shown = accept(call, project, preview=True)["changes"]
    session(project, title="never shown")
    assert refusal(shown=shown) == "CANCELLED"
    write(sealed, "{")
    assert refusal() == "BEETL_SESSION_INVALID"
    assert "TERMINAL_EDITED" in codes()


def test_the_timed_check_does_not_trust_stamps(sealed, app, call, project, codes, monkeypatch):
    with app.store.read() as db:
        known = {hint.path: stamp for hint, stamp in files.stamps(db, projects.by_checkout(db, project).id).items()}
    session(project, title="edited")
    with monkeypatch.context() as patch:
        patch.setattr("watchers.rescan.stamp", known.get)
        assert codes() == []
        assert call("job.run", name="terminal-hashes", dry_run=True)["changed"] == 1
        assert codes() == []
        assert call("job.run", name="terminal-hashes")["changed"] == 1
        assert codes() == EDITED


def test_an_unavailable_project_is_left_alone(sealed, call, project, codes, layer):
    before = layer.everything()
    away = project.rename(project.with_name("away"))
    for job in ("mirror-sync", "terminal-hashes"):
        assert call("job.run", name=job)["examined"] == 0
    assert (codes(), layer.everything()) == ([], before)
    with pytest.raises(EchokeepError, match="no such folder"):
        call("global.sync", project=project)
    session(away, title="edited")
    away.rename(project)
    assert codes() == EDITED


def test_a_moved_project_inherits_the_earlier_hashes(sealed, app, call, project, codes):
    moved = project.rename(project.with_name("moved"))
    session(moved, title="edited")
    call("project.add", paths=[moved])
    assert codes() == []
    with app.store.write() as db:
        integrity.inherit(
            app, db, Merging(projects.by_checkout(db, project).id, project, projects.by_checkout(db, moved), apply=True)
        )
    assert codes() == EDITED


class TestWorktrees:
    @pytest.fixture
    def tree(self, sealed, project, codes):
        session(project, "s2", status="open")
        commit_all(project)
        git(project, "worktree", "add", "-q", project.with_name("tree"))
        assert codes() == []
        return project.with_name("tree")

    def test_copies_are_one_session_and_one_entry(self, tree, call, project, layer):
        session(tree, "s2", rootCause="Fixed on a branch")
        session(tree, "s3", status="open")
        assert call("blame", project=tree)["sessions"] == 3
        assert {key: s["status"] for key, s in layer.sessions(project).items()} == {
            "s1": "resolved",
            "s2": "open",
            "s3": "open",
        }
        assert list(layer.entries()) == [slug_of(project)]
        assert sorted(e["source"] for e in call("list", project=project)["entries"]) == ["beetl:s1", "beetl:s2"]

    def test_an_edit_in_a_worktree_is_found_there(self, tree, call):
        path = session(tree, title="edited")
        assert [(f["code"], f["path"]) for f in call("doctor")["findings"]] == [("TERMINAL_EDITED", str(path))]

    def test_a_branch_may_lag_behind_and_catch_up(self, tree, call, project, codes):
        session(project, title="edited")
        accept(call, project)
        assert codes() == []
        session(tree, title="edited")
        assert codes() == []

    def test_merging_an_edit_does_not_launder_it(self, tree, project, codes):
        session(tree, "s3")
        assert codes() == []
        for checkout in (tree, project):
            session(checkout, "s3", title="edited")
            assert "TERMINAL_EDITED" in codes()
        git(project, "worktree", "remove", "--force", tree)
        assert codes() == EDITED

    def test_a_session_is_missing_only_when_it_is_in_no_checkout(self, tree, sealed, project, codes, layer):
        session(tree, "s3")
        sealed.unlink()
        assert codes() == []
        git(project, "worktree", "remove", "--force", tree)
        assert (codes(), list(layer.sessions(project))) == (MISSING, ["s2"])

    def test_an_unlinked_worktree_is_let_go(self, tree, app, project, codes, layer):
        session(tree, "s3")
        assert codes() == []
        (tree / ".git").unlink()
        assert (codes(), list(layer.sessions(project))) == ([], ["s1", "s2"])
        assert app.rescan(True) == 0


def test_a_registry_hash_without_a_file_is_missing(project, layer, codes, clock):
    layer.register(listed(project, s1="0" * 64))
    assert codes() == MISSING
    session(project, events=redactions(clock.now - timedelta(days=365)))
    assert codes() == EDITED
