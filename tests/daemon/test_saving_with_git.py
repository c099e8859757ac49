from pathlib import Path

import pytest

from echokeep.base.errors import EchokeepError
from tests.support.sandbox import commit_all, echoes, entry, git, write

# Lines that two entries share are what a union merge would collapse.
SHARED = "```sh\nmake clean\nmake\nmake check\nmake install\n```"


@pytest.fixture
def save(call, project):
    commit_all(project)
    return lambda content, **options: call("save", **{"project": project, "content": content, **options})


def contents(call, project):
    return sorted(each["content"] for each in call("list", project=project)["entries"] if not each["kept"])


def changes(project):
    return git(project, "status", "--porcelain", "-uall").splitlines()


@pytest.mark.parametrize("join", ["merge --no-edit two", "rebase two", "cherry-pick two", "merge --squash two"])
def test_saves_on_two_branches_merge_whole(save, call, project, join):
    texts = [f"{word} first.\n{SHARED}\n{word} last.\n{SHARED}" for word in ("base", "one", "two")]
    save(texts[0], title="Build")
    commit_all(project)
    for branch, text in zip(("one", "two"), texts[1:], strict=True):
        git(project, "switch", "-qc", branch, "main")
        save(text, title="Build")
        assert len(changes(project)) == 1
        commit_all(project)
    git(project, "switch", "-q", "one")
    git(project, *join.split())
    assert contents(call, project) == texts


def test_saves_in_two_clones_merge(save, call, project, tmp_path):
    clone = tmp_path / "clone"
    git(tmp_path, "clone", "-q", project, clone)
    for folder in (project, clone):
        path = Path(save(f"From {folder.name}.", project=folder)["entry"]["path"])
        assert path.parent == echoes(folder, "saved").parent
        commit_all(folder)
    git(clone, "pull", "-q", "--no-rebase", "--no-edit")
    assert contents(call, clone) == ["From clone.", "From project."]


def test_a_save_while_another_is_stashed_does_not_conflict(save, call, project):
    save("Stashed.")
    git(project, "stash", "-qu")
    save("Later.")
    git(project, "stash", "pop", "-q")
    assert contents(call, project) == ["Later.", "Stashed."]


@pytest.mark.parametrize("why", ["one branch", "ignored", "setting"])
def test_with_nothing_to_merge_a_save_goes_to_the_role_file(sandbox, request, project, why):
    sandbox.configure(git={"separate_saves": why != "setting"})
    save = request.getfixturevalue("save")
    if why != "one branch":
        git(project, "branch", "other")
    write(project / ".gitignore", ".rune\n" * (why == "ignored"))
    assert save("A lesson.")["entry"]["path"] == str(echoes(project, "saved"))


def test_a_commit_that_removes_one_save_deletes_it_and_one_that_removes_all_does_not(save, call, project):
    git(project, "branch", "other")
    paths = [save(text)["entry"]["path"] for text in ("Wrong.", "Right.")]
    commit_all(project)
    for path in paths:
        git(project, "rm", "-q", path)
        call("list", project=project)
        commit_all(project)
        assert [each["content"] for each in call("list", project=project)["entries"]] == ["Right."]


def test_a_kept_entry_survives_export_and_import(save, call, app, project, tmp_path):
    save("A lesson.")
    git(project, "clean", "-qfd")
    call("export", file=tmp_path / "all.jsonl")
    other = tmp_path / "other"
    other.mkdir()
    call("import", file=tmp_path / "all.jsonl", into=other)
    [found] = call("list", project=other)["entries"]
    assert (found["branch"], found["path"]) == ("main", str(echoes(other, "saved")))


def test_a_namesake_does_not_overwrite_a_kept_entry(save, call, project):
    save("First.", title="Deploys")
    git(project, "clean", "-qfd")
    save("Second.", title="Deploys")
    assert sorted(each["content"] for each in call("list", project=project)["entries"]) == ["First.", "Second."]


def test_saving_a_kept_text_writes_it_down_again(save, call, project, clock):
    save("A lesson.")
    git(project, "clean", "-qfd")
    clock.advance(days=1)
    assert save("A lesson.")["status"] == "saved"
    assert [each["kept"] for each in call("list", project=project)["entries"]] == [False]


def test_a_save_signals_rune_only_where_it_is_used(save, project):
    save("One.", role="mine")
    save("Two.")
    assert not (project / "tmp").exists()
    write(echoes(project), entry("By Rune"))
    save("Three.")
    assert (project / "tmp/.rune-signals/.echo-dirty").exists()


def test_a_personal_entry_stays_out_of_the_repository_and_of_other_projects(save, call, app, project, tmp_path):
    saved = save("My tunnel uses port 4022.", personal=True)
    assert changes(project) == []
    assert (saved["entry"]["kind"], saved["entry"]["project"]) == ("personal", str(project))
    assert "personal" not in app.extensions.shareable_kinds
    assert save("My tunnel uses port 4022.", personal=True)["status"] == "duplicate"
    assert "4022" in call("context", project=project)["text"]
    assert call("search", project=tmp_path, query="tunnel", scope="all")["results"] == []
    assert save("My tunnel uses port 4022.")["status"] == "saved"
    assert len(changes(project)) == 1


def test_a_global_entry_reaches_every_project_and_registers_none(save, call, project):
    saved = save("Prefer rebasing.", project=Path.home(), scope="global")
    assert saved["entry"]["project"] is None
    assert call("search", project=project, query="rebasing", scope="all")["results"][0]["id"] == saved["id"]
    assert save("Prefer merging.", scope="global", supersedes=saved["id"])["superseded"] == [saved["id"]]
    assert (len(call("project.list")["projects"]), changes(project)) == (1, [])


def test_the_home_folder_is_no_project_unless_it_was_made_one(save, call):
    with pytest.raises(EchokeepError) as refusal:
        save("A lesson.", project=Path.home())
    assert "--scope global" in refusal.value.fix
    assert not (Path.home() / ".rune").exists()
    call("project.add", paths=[Path.home()])
    assert save("A lesson.", project=Path.home())["status"] == "saved"


def test_a_submodule_belongs_to_the_project_around_it_until_it_is_registered(save, call, project, tmp_path):
    write(echoes(tmp_path / "library"), entry("The library's own"))
    commit_all(tmp_path / "library")
    git(project, "-c", "protocol.file.allow=always", "submodule", "add", "-q", tmp_path / "library", "third party/lib")
    inner = project / "third party/lib"
    assert save("From inside.", project=inner)["entry"]["project"] == str(project)
    assert (contents(call, inner), changes(inner)) == (["From inside."], [])
    call("project.add", paths=[inner])
    assert save("Its own.", project=inner)["entry"]["project"] == str(inner)
