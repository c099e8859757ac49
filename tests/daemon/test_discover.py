import os
import sys

import pytest

from echokeep.base.errors import EchokeepError
from tests.support.sandbox import commit_all, echoes, entry, git, write


def found(reply, root):
    return {os.path.relpath(item["path"], root): item["holds"] for item in reply["projects"]}


def test_discover_finds_projects_at_any_depth_and_registers_only_when_asked(call, sandbox):
    work = sandbox.root / "work"
    for name in ("app", "app/packages/inner", ".hidden/a/b/c/d/e/f/deep", "app/node_modules/theirs"):
        write(echoes(work / name), entry(name))
    write(work / "old/.claude/echoes/planner/MEMORY.md", entry("Old"))
    write(work / "old/.beetl/sessions/2026/a.json", "{}")
    write(work / "plain/.claude/settings.json", "{}")
    write(work / "plain/.beetl/sessions/notes.txt", "")
    (work / "loop").symlink_to(work)
    reply = call("project.discover", folders=[work, work / "app"])
    assert found(reply, work) == {
        ".hidden/a/b/c/d/e/f/deep": ["echoes"],
        "app": ["echoes"],
        "app/packages/inner": ["echoes"],
        "old": ["beetl", "echoes"],
    }
    assert not any(item["registered"] for item in reply["projects"])
    assert len(call("project.list")["projects"]) == 1
    assert all(item["registered"] for item in call("project.discover", folders=[work], add=True)["projects"])
    assert sorted(item["entries"] for item in call("project.list")["projects"]) == [0, 1, 1, 1, 1]


def test_users_own_folders_do_not_make_the_home_a_project(call, sandbox):
    write(sandbox.home.global_echoes / "MEMORY.md", entry("Global"))
    write(sandbox.home.beetl_dir / "sessions/a.json", "{}")
    assert call("project.discover", folders=[sandbox.env["HOME"]], add=True)["projects"] == []


def test_worktree_stands_for_its_project(call, sandbox, project):
    write(echoes(project), entry("Shared"))
    commit_all(project)
    git(project, "worktree", "add", "-q", sandbox.root / "side")
    assert found(call("project.discover", folders=[sandbox.root]), sandbox.root) == {"project": ["echoes"]}


@pytest.mark.skipif(sys.platform == "darwin", reason="APFS refuses such a name")
def test_folder_whose_name_is_not_utf8_is_reported_and_stops_no_other(call, sandbox):
    work = sandbox.root / "work"
    for name in (os.fsdecode(b"caf\xe9"), "fine"):
        write(echoes(work / name), entry("One"))
    reply = call("project.discover", folders=[work], add=True)
    assert list(found(reply, work)) == ["fine"]
    assert reply["skipped"] == [{"path": f"{work}/caf\ufffd", "reason": "its name is not UTF-8"}]


def test_missing_folder_is_named(call, sandbox):
    with pytest.raises(EchokeepError, match="nowhere: no such folder"):
        call("project.discover", folders=[sandbox.root / "nowhere"])


def test_instruction_files_find_the_project_that_they_lie_in(call, sandbox):
    work = sandbox.root / "work"
    for name in ("repo/api/AGENTS.md", "repo/docs/adr/1-a.md", "plain/CLAUDE.md", "plain/sub/CLAUDE.md"):
        write(work / name, "- A rule.\n")
    for name in ("cursor/.cursor/rules/a.mdc", "none/build/AGENTS.md", ".cargo/crate/AGENTS.md"):
        write(work / name, "- A rule.\n")
    write(work / "none/.gitignore", "build/\n")
    commit_all(work / "repo")
    commit_all(work / "none")
    assert found(call("project.discover", folders=[work], add=True), work) == {
        "cursor": ["instructions"],
        "plain": ["instructions"],
        "repo": ["decisions", "instructions"],
    }
    assert call("project.add", paths=[work / "repo"])["projects"][0]["sources"] == {"decision": 1, "instructions": 1}
