import json
import re
from pathlib import Path

import pytest

from echokeep.memory.ingest import ingest
from echokeep.model.entries import Place
from echokeep.model.propose import propose
from echokeep.sources.claude.reader import read_memory
from tests.support.sandbox import commit_all, git, write
from watchers.rescan import rescan


def named_after(sandbox, path):
    return sandbox.home.claude_dir / "projects" / re.sub(r"[^A-Za-z0-9]", "-", str(path)) / "memory"


@pytest.fixture
def listed(app, call, project):
    def listed(which=project, **options):
        entries = call("list", project=which, **options)["entries"]
        assert rescan(app, dry_run=True) == []
        return {e["content"]: e for e in entries}

    return listed


def point(settings, folder):
    write(settings, json.dumps({"autoMemoryDirectory": str(folder)}))


def test_committed_configured_and_subagents_folders(sandbox, project, listed):
    point(project / ".claude/settings.local.json", "~/kept")
    point(sandbox.home.claude_dir / "settings.json", sandbox.root / "everywhere")
    own = [
        project / ".claude" / name for name in ("memory", "agent-memory/a", "agent-memory/b", "agent-memory-local/a")
    ]
    own += [Path.home() / "kept", named_after(sandbox, project), named_after(sandbox, project) / "topics"]
    shared = [sandbox.root / "everywhere", sandbox.home.claude_dir / "agent-memory/a"]
    for folder in (*own, *shared):
        write(folder / "notes.md", str(folder))
    assert set(listed()) == set(map(str, own))
    assert set(listed(scope="global")) == set(map(str, shared))


def test_a_cloned_repository_cannot_point_outside_until_it_is_trusted(call, sandbox, project, listed):
    write(sandbox.root / "diary/a.md", "Outside.")
    point(project / ".claude/settings.json", sandbox.root / "diary")
    commit_all(project)
    assert listed() == {}
    assert "CLAUDE_MEMORY_UNREAD" in {finding["code"] for finding in call("doctor")["findings"]}
    write(Path.home() / ".claude.json", json.dumps({"projects": {str(project): {"hasTrustDialogAccepted": True}}}))
    assert set(listed()) == {"Outside."}


def test_a_memory_folder_that_is_a_link_to_the_committed_one_counts_once(call, sandbox, project):
    write(project / ".claude/memory/a.md", "Once.")
    named_after(sandbox, project).parent.mkdir(parents=True)
    named_after(sandbox, project).symlink_to(project / ".claude/memory")
    assert len(call("list", project=project)["entries"]) == 1


def test_a_bare_repositorys_worktree(call, sandbox, project, listed):
    commit_all(project)
    listed()
    git(sandbox.root, "clone", "-q", "--bare", project, "bare.git")
    git(sandbox.root / "bare.git", "worktree", "add", "-q", sandbox.root / "work")
    write(named_after(sandbox, sandbox.root / "bare.git") / "a.md", "Bare.")
    call("project.add", paths=[sandbox.root / "work"])
    assert set(listed(sandbox.root / "work")) == {"Bare."}


@pytest.mark.parametrize("spelled", ["cafe\u0301", "caf\xe9"])
def test_a_decomposed_name(call, sandbox, listed, spelled):
    (folder := sandbox.root / "cafe\u0301").mkdir()
    write(named_after(sandbox, sandbox.root / spelled) / "a.md", "Accent.")
    call("project.add", paths=[folder])
    assert set(listed(folder)) == {"Accent."}


def test_subfolders_of_a_project_without_git_but_not_its_neighbours(sandbox, project, listed):
    for folder in (project / "api/v1", project / "old", project.with_name("project-old")):
        folder.mkdir(parents=True)
    write(named_after(sandbox, project / "api/v1") / "a.md", "Ours.")
    write(named_after(sandbox, project.with_name("project-old")) / "a.md", "Theirs.")
    assert set(listed()) == {"Ours."}


def test_an_index_line_and_its_file_are_one_lesson(call, sandbox, project, listed):
    folder = named_after(sandbox, project)
    write(folder / "stash.md", "Never stash.")
    write(folder / "MEMORY.md", "# Git\n\n- [Stashes](stash.md) — they get lost\n- Rebase daily.\n- Sign tags.\n")
    before = listed()
    assert set(before) == {"Never stash.", "- Rebase daily.", "- Sign tags."}
    assert before["Never stash."]["evidence"] == "Stashes — they get lost"
    write(folder / "MEMORY.md", "- [stash.md](stash.md): make a provisional commit\n")
    [found] = call("search", project=project, query="provisional")["results"]
    assert found["id"] == before["Never stash."]["id"]


def test_an_index_that_is_stored_as_one_entry_keeps_its_id(app, sandbox, project, listed):
    file = write(named_after(sandbox, project) / "MEMORY.md", "- One.\n- Two.\n")
    whole = propose(read_memory(file.read_text(), file).draft, entry_bytes=9999)
    with app.store.write() as db:
        ingest(app, db, Place(1, str(file), "claude"), [whole])
    [before] = listed().values()
    write(file, "- One.\n- Two.\n- Three.\n")
    assert [entry["id"] for entry in listed().values()] == [before["id"]]
