import shutil

import pytest

from tests.support.sandbox import append, commit_all, echoes, entry, git, write


@pytest.fixture
def ids(call, project):
    return lambda: {e["title"]: (e["id"], e["access_count"]) for e in call("list", project=project)["entries"]}


@pytest.fixture
def used(call, project, ids):
    """Three entries, each opened once."""
    write(echoes(project), entry("A") + entry("B") + entry("C"))
    for entry_id, _ in ids().values():
        call("show", project=project, id=entry_id)
    return ids()


@pytest.mark.parametrize(
    "change",
    [
        lambda text: entry("Top") + text,
        lambda text: entry("C") + entry("B") + entry("A"),
        lambda text: text.replace("About B.", "Quite another body."),
        lambda text: text.replace("Inscribed — B", "Etched — B"),
        lambda text: text.replace("Inscribed — B (2026-06-01)", "Inscribed — B (2026-05-01)"),
    ],
)
def test_ids_and_counters_survive_an_edit(project, ids, used, change):
    write(echoes(project), change(echoes(project).read_text()))
    assert used.items() <= ids().items()


def test_ids_survive_a_move_from_the_old_folder(project, ids, used):
    shutil.move(project / ".rune", project / ".claude")
    assert ids() == used
    shutil.move(project / ".claude", project / ".rune")
    assert ids() == used


def test_a_file_vanishes_and_comes_back(call, project, ids, used):
    text = echoes(project).read_text()
    echoes(project).unlink()
    assert ids() == {}
    assert call("show", project=project, id=used["A"][0], record=False)["state"] == "missing"
    write(echoes(project), text.replace("About B.", "Edited on another branch."))
    assert ids() == used
    history = call("show", project=project, id=used["A"][0])["history"]
    assert [(event["action"], event["new"]) for event in history] == [
        ("created", "active"),
        ("state", "missing"),
        ("state", "active"),
    ]


def test_a_file_caught_at_any_byte_of_a_rewrite_costs_no_id(project, ids, used):
    data = echoes(project).read_bytes()
    for cut in range(0, len(data), 7):
        write(echoes(project), data[:cut])
        ids()
        write(echoes(project), data)
        assert ids() == used, cut


def test_an_entry_is_missing_only_after_a_second_read(app, call, project, used):
    write(echoes(project), "")
    app.rescan(False)
    assert app.worker.step()
    app.running = True  # so that `call` does not catch up
    assert len(call("list", project=project)["entries"]) == 3
    app.clock.advance(seconds=1)
    assert app.worker.step()
    assert call("list", project=project)["entries"] == []


def test_an_append_caught_after_its_header_keeps_its_id(project, ids, used):
    header, rest = entry("D").split("\n", 1)
    append(echoes(project), header + "\n")
    early = ids()["D"]
    append(echoes(project), rest)
    assert ids()["D"] == early


def test_repeats_are_entries_and_keep_their_order(call, project):
    write(echoes(project), entry("Same") * 3 + entry("Same", "but another body"))
    before = [e["id"] for e in call("list", project=project)["entries"]]
    write(echoes(project), entry("Top") + echoes(project).read_text())
    assert len(set(before)) == 4
    assert [e["id"] for e in call("list", project=project)["entries"]][1:] == before


def test_only_changed_entries_are_written(app, project, ids, used):
    with app.store.write() as db:
        db.execute("CREATE TEMP TABLE written (pk)")
        for table in ("entries", "texts"):
            db.execute(
                f"CREATE TEMP TRIGGER t_{table} AFTER UPDATE ON {table} BEGIN INSERT INTO written VALUES (new.pk); END"
            )
    write(echoes(project), "\n\n" + echoes(project).read_text().replace("About B.", "New."))
    ids()
    with app.store.write() as db:
        assert db.column("SELECT DISTINCT id FROM written JOIN entries USING (pk)") == [used["B"][0]]


def test_a_worktrees_edit_lasts_as_long_as_the_worktree(call, project, tmp_path, ids, used):
    def bodies():
        return [e["content"] for e in call("list", project=project)["entries"]]

    commit_all(project)
    git(project, "worktree", "add", "-q", tmp_path / "linked")
    assert ids() == used
    write(echoes(tmp_path / "linked"), entry("A", "Edited there.") + entry("B"))
    assert (ids(), bodies()) == (used, ["Edited there.", "About B.", "About C."])
    git(project, "worktree", "remove", "--force", tmp_path / "linked")
    assert (ids(), bodies()) == (used, ["About A.", "About B.", "About C."])


def test_two_projects_with_one_folder_name_share_nothing(call, tmp_path):
    work, personal = tmp_path / "work/app", tmp_path / "personal/app"
    for folder in (work, personal):
        write(echoes(folder), entry("Same") + entry(folder.parent.name))
    call("project.add", paths=[work, personal])
    ours, theirs = (call("list", project=folder)["entries"] for folder in (work, personal))
    assert [e["title"] for e in ours] == ["Same", "work"]
    assert not {e["id"] for e in ours} & {e["id"] for e in theirs}
    with pytest.raises(Exception, match="no entry has the id"):
        call("show", project=work, id=theirs[0]["id"])


def test_a_removed_project_comes_back_whole(call, project, ids, used):
    call("project.remove", project=project)
    assert call("project.list")["projects"] == []
    call("project.add", paths=[project])
    assert ids() == used


def test_a_folder_that_is_no_longer_a_worktree_is_let_go_and_its_entries_kept(app, call, project, tmp_path, ids, used):
    commit_all(project)
    git(project, "worktree", "add", "-q", tmp_path / "linked")
    append(echoes(tmp_path / "linked"), entry("Only there"))
    assert "Only there" in ids()
    shutil.rmtree(project / ".git/worktrees")
    assert [each["title"] for each in call("kept.list", project=project)["kept"]] == ["Only there"]
    call("kept.drop", project=project, choice={"kept": True})
    assert ids() == used
    assert app.rescan(True) == 0
