import shutil

import pytest

from echokeep.base.errors import EchokeepError
from echokeep.features.team.sql import team_shares
from echokeep.memory import projects
from echokeep.memory.extensions import Extension
from echokeep.memory.ingest import ingest
from echokeep.memory.states import recompute_state
from echokeep.model.entries import Draft, Place
from echokeep.model.propose import propose
from echokeep.store import ageing, audit, files, links, verdicts, views
from echokeep.store.table_rules import Erase, Export, Merge, Table
from tests.support.sandbox import append, echoes, entry, write


@pytest.fixture
def old(sandbox):
    return sandbox.root / "old"


@pytest.fixture
def fill(call):
    def fill(folder, *entries):
        write(echoes(folder), "".join(entries))
        call("project.add", paths=[folder])
        return {found["title"]: found for found in call("list", project=folder)["entries"]}

    return fill


@pytest.fixture
def listed(call, project):
    return lambda: {found["title"]: found for found in call("list", project=project)["entries"]}


@pytest.fixture
def merge(app, call, project, old):
    def merge():
        """Merge, and then read every file again in full: the result must not change."""
        reply = call("project.merge", project=project, source=old, apply=True)
        merged = call("list", project=project)
        target = projects.require(app, project).id
        with app.store.write() as db:
            files.invalidate(db, target)
        assert call("list", project=project) == merged
        return reply["moved"], reply["merged"]

    return merge


def key(app, found):
    with app.store.read() as db:
        return views.keys(db, db.column("SELECT pk FROM entries WHERE id = ?", (found["id"],)))[0]


def judge(app, found, kind):
    k = key(app, found)
    with app.store.write() as db:
        verdicts.put(db, verdicts.Verdict(k.project_id, k.hash, kind, k.identity, "tester", app.timestamp(), None))
        recompute_state(app, db, [k.pk])


def link(app, source, target, kind):
    with app.store.write() as db:
        links.add(db, key(app, source).pk, key(app, target).pk, kind, made_by="tester", at=app.timestamp())
        recompute_state(app, db, [key(app, target).pk])


def test_a_moved_project_keeps_all_that_happened_to_it(app, call, clock, sandbox, old, fill):
    before = fill(old, entry("A"), entry("B"), entry("C"), "## Undated\n\nNo date.\n")
    call("show", project=old, id=before["A"]["id"])
    call("search", project=old, query="nothing")
    call("project.hooks", project=old, enabled=False)
    call("icebox.add", project=old, title="Later")
    judge(app, before["A"], "verified")
    judge(app, before["C"], "rejected")
    link(app, before["A"], before["B"], "supports")
    clock.advance(days=2)
    new = old.rename(sandbox.root / "new")

    reply = call("project.merge", project=new, source=old, apply=True)

    assert reply == {"source": str(old), "target": str(new), "moved": 0, "merged": 4, "applied": True}
    after = call("list", project=new)["entries"]
    assert [(e["id"], e["date"], e["path"]) for e in after] == [
        (before[title]["id"], "2026-06-01", str(echoes(new))) for title in ("A", "B", "Undated")
    ]
    shown = call("show", project=new, id=before["A"]["id"], record=False)
    assert (shown["access_count"], shown["verified_by"]) == (1, "tester")
    assert [(found["kind"], found["id"]) for found in shown["links"]] == [("supports", before["B"]["id"])]
    assert {"created", "verified_by", "merged"} <= {event["action"] for event in shown["history"]}
    assert [idea["title"] for idea in call("icebox.list", project=new)["ideas"]] == ["Later"]
    assert {p["path"]: p["hooks"] for p in call("project.list")["projects"]} == {
        str(new): False,
        str(sandbox.project): True,
    }
    target = projects.require(app, new).id
    with app.store.read() as db:
        assert ageing.search_days(db, [target])[target] == ["2026-06-01"]


def test_a_preview_counts_what_applying_does_and_changes_nothing(call, project, old, fill, listed, merge):
    theirs, ours = fill(old, entry("Both"), entry("Old")), fill(project, entry("Both"), entry("New"))
    preview = call("project.merge", project=project, source=old)
    assert (preview["moved"], preview["merged"], preview["applied"]) == (1, 1, False)
    assert (listed(), call("list", project=old)["entries"]) == (ours, list(theirs.values()))
    texts = echoes(old).read_bytes(), echoes(project).read_bytes()
    assert merge() == (1, 1)
    assert listed().keys() == {"Both", "Old", "New"}
    assert [r["id"] for r in call("search", project=project, query="old")["results"]] == [theirs["Old"]["id"]]
    assert (echoes(old).read_bytes(), echoes(project).read_bytes()) == texts
    assert merge() == (0, 0)


def test_twins_add_their_counters_and_keep_the_older_id(call, project, old, fill, listed, merge):
    ours, theirs = fill(project, entry("A"))["A"], fill(old, entry("A"))["A"]
    for folder, found in ((project, ours), (old, theirs), (old, theirs)):
        call("show", project=folder, id=found["id"])
    merge()
    assert (listed()["A"]["id"], listed()["A"]["access_count"]) == (ours["id"], 3)


def test_the_history_of_both_sides_is_shown(app, call, project, old, fill, merge):
    ours, theirs = fill(project, entry("A"))["A"], fill(old, entry("A"))["A"]
    merge()
    history = call("show", project=project, id=ours["id"])["history"]
    with app.store.read() as db:
        timeline = audit.latest(db, projects.require(app, project).id, limit=100)
    assert [event["id"] for event in history if event["action"] == "created"] == [ours["id"], theirs["id"]]
    assert [event.id for event in timeline if event.action == "created"] == [ours["id"], theirs["id"]]


def test_repeats_pair_off_one_to_one(call, project, old, fill, merge):
    fill(old, *[entry("A")] * 3)
    fill(project, *[entry("A")] * 2)
    assert merge() == (1, 2)
    assert len(call("list", project=project)["entries"]) == 3


@pytest.mark.parametrize(("moved", "bodies"), [(True, {"Edited."}), (False, {"First.", "Edited."})])
def test_another_text_under_one_name_is_an_edit_only_after_a_move(call, project, old, fill, merge, moved, bodies):
    before = fill(old, entry("A", "First."))["A"]
    fill(project, entry("A", "Edited."))
    if moved:
        shutil.rmtree(old)
    merge()
    after = call("list", project=project)["entries"]
    assert {found["content"] for found in after} == bodies and before["id"] in {found["id"] for found in after}


def test_a_carried_entry_follows_the_file_that_it_turns_up_in(project, old, fill, listed, merge):
    before = fill(old, entry("Old"))["Old"]
    fill(project, entry("New"))
    merge()
    assert listed()["Old"]["path"] == f"merged:{echoes(old)}"
    append(echoes(project), entry("Old"))
    assert (listed()["Old"]["id"], listed()["Old"]["path"]) == (before["id"], str(echoes(project)))
    write(echoes(project), entry("New"))
    assert listed().keys() == {"New"}


def test_what_had_gone_stays_gone_and_what_was_archived_stays_archived(call, project, old, fill, listed, merge):
    write(echoes(old).parent / "archive" / "MEMORY-2026-01-01.md", entry("Pruned"))
    gone = fill(old, entry("Gone"), entry("Kept"))["Gone"]
    fill(old, entry("Kept"))
    fill(project, entry("Kept"))
    fill(project, entry("Other"))
    assert merge() == (1, 1)
    layers = {title: found["layer"] for title, found in listed().items()}
    assert layers == {"Kept": "episodic", "Other": "episodic", "Pruned": "archival"}
    append(echoes(project), entry("Gone"))
    assert listed()["Gone"]["id"] == gone["id"]


def test_the_later_verdict_stands(app, clock, project, old, fill, listed, merge):
    theirs, ours = fill(old, entry("A"), entry("B")), fill(project, entry("A"), entry("B"))
    judge(app, theirs["A"], "rejected")
    judge(app, ours["B"], "rejected")
    clock.advance(days=1)
    judge(app, ours["A"], "verified")
    judge(app, theirs["B"], "verified")
    merge()
    assert [found["verified"] for found in listed().values()] == [True, True]


def test_opposite_lineages_do_not_hide_both_entries(app, project, old, fill, listed, merge):
    theirs, ours = fill(old, entry("A"), entry("B")), fill(project, entry("A"), entry("B"))
    link(app, theirs["A"], theirs["B"], "supersedes")
    link(app, ours["B"], ours["A"], "supersedes")
    merge()
    assert listed().keys() == {"B"}


def test_a_named_origin_goes_on_feeding_its_entries(app, project, old, fill, listed, merge):
    def feed(folder, body):
        with app.store.write() as db:
            place = Place(projects.require(app, folder).id, "origin:x", "origin")
            ingest(app, db, place, [propose(Draft("Derived", body), entry_bytes=1000)])

    fill(old)
    feed(old, "One.")
    merge()
    before = listed()["Derived"]
    feed(project, "Two.")
    assert (listed()["Derived"]["id"], listed()["Derived"]["content"]) == (before["id"], "Two.")


def test_any_table_with_a_project_or_an_entry_is_carried_over(app, project, old, fill, listed, merge):
    declared = Table("extra", Merge.MOVE, Export.NEVER, Erase.WITH_ENTRY)
    app.extensions = Extension.joined([app.extensions, Extension(tables=[declared])])
    theirs = fill(old, entry("A"))["A"]
    fill(project, entry("A"))
    source, target = projects.require(app, old).id, projects.require(app, project).id
    with app.store.write() as db:
        db.execute("CREATE TABLE extra (project_id, name, entry, PRIMARY KEY (project_id, name))")
        rows = [(source, "own", key(app, theirs).pk), (source, "both", -1), (target, "both", -2)]
        db.many("INSERT INTO extra VALUES (?, ?, ?)", rows)
    merge()
    with app.store.read() as db:
        carried = db.rows("SELECT * FROM extra ORDER BY name")
    assert carried == [(target, "both", -2), (target, "own", key(app, listed()["A"]).pk)]


def test_the_source_can_be_added_again_as_a_project_of_its_own(old, fill, listed, merge):
    before = fill(old, entry("A"))["A"]
    merge()
    assert fill(old, entry("A"))["A"]["id"] != before["id"] == listed()["A"]["id"]


def test_a_removed_source_and_one_that_is_now_a_link(call, project, old, fill, listed, merge):
    before = fill(old, entry("A"))["A"]
    call("project.remove", project=old)
    (old / ".rune").rename(project / ".rune")
    old.rmdir()
    old.symlink_to(project)
    assert merge() == (0, 1)
    assert listed()["A"]["id"] == before["id"]


def test_a_share_neither_ends_unnoticed_nor_passes_to_the_target(app, project, old, fill, merge):
    fill(old, entry("A"))
    fill(project, entry("A"), entry("Never shared"))
    source = projects.require(app, old).id
    with app.store.write() as db:
        team_shares.start(db, source, "app", "remote")
    with pytest.raises(EchokeepError, match="shared with a team as `app`"):
        merge()
    with app.store.write() as db:
        team_shares.set_enabled(db, source, on=False)
    assert merge() == (0, 1)
    with app.store.read() as db:
        assert db.rows("SELECT project_id FROM team_shares UNION SELECT project_id FROM team_outbox") == []


def test_wrong_paths_are_refused(call, project, old, fill):
    fill(old, entry("A"))
    for target, source, code in (
        (project, project, "BAD_USAGE"),
        (project, old / "inside", "PROJECT_UNKNOWN"),
        (project / "typo", old, "PROJECT_MISSING"),
    ):
        with pytest.raises(EchokeepError) as raised:
            call("project.merge", project=target, source=source, apply=True)
        assert raised.value.code == code
    assert len(call("list", project=old)["entries"]) == 1
