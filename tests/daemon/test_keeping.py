"""Real git. A call reads whatever changed since the last one, as a daemon that was down does."""

import shutil
import subprocess

import pytest

from echokeep.base.errors import EchokeepError
from tests.support.sandbox import append, commit_all, echoes, entry, git, write


class Repo:
    def __init__(self, call, path):
        self.call, self.path, self.file = call, path, echoes(path)

    def git(self, *commands):
        for command in commands:
            git(self.path, *command.split())

    def put(self, *titles):
        write(self.file, "# Echoes\n\n" + "".join(map(entry, titles)))

    def commit(self, *titles):
        self.put(*titles)
        return commit_all(self.path)

    def entries(self):
        return {each["title"]: each for each in self.call("list", project=self.path)["entries"]}

    def seen(self):
        """Each active entry's title, with its branch if it is kept."""
        return {title: each["kept"] and each["branch"] for title, each in self.entries().items()}

    def findings(self):
        return {found["code"]: found for found in self.call("doctor")["findings"]}

    def teammate(self):
        clone = self.path.with_name("teammate")
        git(self.path.parent, "clone", "-q", self.path, clone)
        self.git(f"remote add mate {clone}")
        return Repo(self.call, clone)


@pytest.fixture
def repo(call, project):
    made = Repo(call, project)
    made.commit("A", "B")
    made.seen()
    return made


@pytest.fixture(params=["daemon up", "daemon down"])
def look(request, repo):
    return repo.seen if request.param == "daemon up" else lambda: None


HERE = {"A": False, "B": False}


@pytest.mark.parametrize(
    "away", ["switch -q main", "checkout -q HEAD~", "reset -q --hard HEAD~", "rebase -q --onto main HEAD"]
)
def test_a_committed_entry_that_git_takes_is_kept_and_comes_back(repo, away):
    repo.git("switch -qc feature")
    commit = repo.commit("A", "B", "C")
    known = repo.entries()["C"]["id"]
    repo.git(away)
    assert repo.seen() == HERE | {"C": "feature"}
    kept = repo.entries()["C"]
    assert (kept["path"], kept["line"], kept["state"]) == (str(repo.file), None, "active")
    assert "branch feature" in kept["warnings"][0]
    repo.git(f"cherry-pick {commit}")
    assert repo.seen() == HERE | {"C": False}
    assert repo.entries()["C"]["id"] == known


@pytest.mark.parametrize("away", ["stash -q", "stash -q -- .rune", "reset -q --hard", "restore .", "checkout -qf main"])
def test_an_uncommitted_entry_that_git_takes_is_kept(repo, away):
    append(repo.file, entry("C"))
    repo.seen()
    repo.git(away)
    assert repo.seen() == HERE | {"C": "main"}


def test_an_untracked_file_is_kept_from_a_stash_but_not_from_rm(repo):
    file = write(echoes(repo.path, "other"), entry("C"))
    repo.seen()
    repo.git("stash -qu")
    assert repo.seen() == HERE | {"C": "main"}
    repo.git("stash apply -q")
    assert repo.seen() == HERE | {"C": False}
    file.unlink()
    assert repo.seen() == HERE


def test_a_saved_entry_outlives_its_file(repo, call):
    call("save", project=repo.path, title="C", content="Deploys wait for Monday.")
    repo.git("clean -qfdx")
    assert repo.seen() == HERE | {"C": "main"}
    assert call("search", project=repo.path, query="monday")["results"][0]["title"] == "C"


def test_the_branch_is_the_one_that_the_entry_was_committed_on(repo, look):
    append(repo.file, entry("C"))
    repo.seen()
    repo.git("switch -qc feature", "commit -qam c")
    look()
    repo.git("switch -q main")
    assert repo.seen() == HERE | {"C": "feature"}


@pytest.mark.parametrize("then", [(), ("commit -qam x",), ("commit -qa --amend -m x",), ("switch -qc new",)])
def test_an_entry_that_a_person_deleted_goes(repo, look, then):
    repo.put("A")
    look()
    repo.git(*then)
    assert repo.seen() == {"A": False}


@pytest.mark.parametrize("then", [(), ("commit -qam x",)])
def test_a_file_that_a_person_removed_goes(repo, then):
    repo.file.unlink()
    repo.git(*then)
    assert repo.seen() == {}


def test_an_uncommitted_entry_that_a_person_deleted_goes(repo):
    append(repo.file, entry("C"))
    repo.seen()
    repo.git("stash -q", "stash apply -q")
    repo.seen()
    repo.put("A", "B")
    assert repo.seen() == HERE


def test_a_deletion_after_a_soft_reset_is_a_deletion(repo):
    repo.commit("A", "B", "C")
    repo.seen()
    repo.git("reset -q --soft HEAD~")
    repo.seen()
    repo.put("A", "B")
    assert repo.seen() == HERE


def test_one_switch_can_follow_a_deletion(repo, look):
    repo.git("switch -qc feature")
    repo.commit("A", "B", "C", "D")
    repo.seen()
    repo.commit("A", "B", "C")
    look()
    repo.git("switch -q main")
    assert repo.seen() == HERE | {"C": "feature"}


@pytest.mark.parametrize("pull", ["pull -q --no-rebase --no-edit mate main", "pull -q --rebase mate main"])
def test_a_pulled_deletion_goes(repo, pull):
    repo.teammate().commit("A")
    write(repo.path / "code.py", "")
    commit_all(repo.path)
    repo.git(pull)
    assert repo.seen() == {"A": False}


def test_a_squashed_deletion_goes_and_a_squashed_entry_returns(repo, look):
    repo.git("switch -qc feature")
    repo.commit("A", "C")
    repo.seen()
    repo.git("switch -q main")
    look()
    repo.git("merge -q --squash feature", "commit -qm squashed", "branch -qD feature")
    assert repo.seen() == {"A": False, "C": False}


def test_a_visit_to_an_old_commit_does_not_undo_a_deletion(repo):
    repo.commit("A", "C")
    repo.seen()
    repo.git("checkout -q HEAD~")
    assert repo.seen() == HERE | {"C": "main"}
    repo.git("checkout -q main")
    assert repo.seen() == {"A": False, "C": False}


def test_a_kept_entry_goes_when_its_deletion_is_pulled(repo):
    repo.git("switch -qc feature")
    repo.commit("A", "B", "C")
    repo.seen()
    repo.git("switch -q main")
    assert repo.seen() == HERE | {"C": "feature"}
    mate = repo.teammate()
    mate.git("merge -q origin/feature")
    mate.commit("A", "B")
    repo.git("pull -q mate main")
    assert repo.seen() == HERE


def test_a_pull_that_untracks_the_echoes_keeps_them_and_says_so(repo, call, sandbox):
    titles = [f"Lesson {number}" for number in range(12)]
    repo.commit("Deleted", *titles)
    ids = {title: each["id"] for title, each in repo.entries().items() if title in titles}
    mate = repo.teammate()
    mate.commit(*titles)
    mate.git("rm -qr --cached .rune", "commit -qm untrack")
    repo.git("pull -q mate main")
    assert repo.seen() == dict.fromkeys(titles, "main")
    assert repo.findings()["ENTRIES_KEPT"]["severity"] == "warning"
    assert b'"entries.left"' in sandbox.stored_bytes()
    assert call("kept.restore", project=repo.path, choice={"kept": True})["files"] == [str(repo.file)]
    assert {title: each["id"] for title, each in repo.entries().items() if not each["kept"]} == ids
    assert "ENTRIES_KEPT" not in repo.findings()


def test_a_removed_worktree_leaves_its_entries_but_not_those_deleted_here(repo, look):
    tree = repo.path.with_name("tree")
    repo.git(f"worktree add -q -b side {tree}")
    append(echoes(tree), entry("C"))
    repo.seen()
    repo.put("A")
    look()
    repo.git(f"worktree remove --force {tree}")
    assert repo.seen() == {"A": False, "C": "side"}
    assert repo.entries()["C"]["path"] == str(repo.file)


def test_a_sparse_checkout_and_a_missing_reflog_lose_nothing(repo):
    repo.git("config core.logAllRefUpdates false", "switch -qc feature")
    shutil.rmtree(repo.path / ".git/logs")
    repo.commit("A", "B", "C")
    repo.git("pack-refs --all")
    repo.seen()
    repo.git("switch -q main")
    assert repo.seen() == HERE | {"C": "feature"}
    repo.git("sparse-checkout set src")
    assert repo.seen() == {"A": "main", "B": "main", "C": "feature"}


def test_a_kept_entry_that_comes_back_private_is_erased(repo, sandbox):
    repo.git("switch -qc feature")
    append(repo.file, entry("C", "The zanzibar arrangement."))
    commit_all(repo.path)
    repo.seen()
    repo.git("switch -q main")
    repo.seen()
    append(repo.file, f"<private>\n{entry('C', 'The zanzibar arrangement.')}</private>\n")
    assert repo.seen() == HERE
    assert b"zanzibar" not in sandbox.stored_bytes()


def test_keeping_can_be_turned_off(sandbox, request):
    sandbox.configure(git={"keep": False})
    repo = request.getfixturevalue("repo")
    append(repo.file, entry("C"))
    repo.seen()
    repo.git("stash -q")
    assert repo.seen() == HERE


def test_git_is_not_started_while_nothing_leaves_a_file(repo, app, monkeypatch):
    repo.commit("A", "B", "C")
    started = []
    monkeypatch.setattr(subprocess, "run", lambda command, **_: started.append(command))
    app.catch_up(tie=False)
    assert started == []


def test_many_deletions_are_reported_until_they_are_dropped_or_restored(repo, call):
    write(repo.file, "## Undated\n\nNo date here.\n\n" + "".join(entry(f"L{number}") for number in range(12)))
    before = repo.entries()
    repo.put()
    assert "ENTRIES_MISSING" in repo.findings()
    call("kept.restore", project=repo.path, choice={"ids": [before["Undated"]["id"], before["L3"]["id"]]})
    assert {title: each["id"] for title, each in repo.entries().items()} == {
        title: before[title]["id"] for title in ("Undated", "L3")
    }
    call("kept.drop", project=repo.path, choice={"missing": True})
    assert call("kept.list", project=repo.path) == {"kept": [], "missing": []}
    assert "ENTRIES_MISSING" not in repo.findings()


def test_dropping_takes_only_the_chosen_branch(repo, call):
    for branch in ("one", "two"):
        repo.git(f"switch -qc {branch} main")
        repo.commit("A", "B", branch)
        repo.seen()
    repo.git("switch -q main")
    assert len(call("kept.drop", project=repo.path, choice={"branch": "one"})["dropped"]) == 1
    assert repo.seen() == HERE | {"two": "two"}
    for choice in ({}, {"ids": [repo.entries()["A"]["id"]]}):
        with pytest.raises(EchokeepError):
            call("kept.drop", project=repo.path, choice=choice)
