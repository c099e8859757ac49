from pathlib import Path

import pytest

from echokeep.base.errors import EchokeepError
from tests.support.sandbox import commit_all, echoes, entry, git, write

RULE = "History on main is shared, so it is never rewritten."


@pytest.fixture
def guard(call, project):
    return lambda id, mode, **more: call("guards.set", project=project, id=id, mode=mode, confirmed_by="--yes", **more)


@pytest.fixture
def denial(call, project):
    def denial(command="git push --force", **fields):
        event = {"event": "pre-tool-use", "project": project, "session": "s", "command": command}
        return call("hook.event", **event | fields)["denial"]

    return denial


@pytest.fixture
def rule(lesson):
    return lesson(RULE, "command:git push --force", title="History")


def test_once_stops_the_first_attempt_of_each_session_even_after_a_reminder(rule, guard, denial, hook):
    assert RULE in hook("session-start") and not denial()
    guard(rule, "once")
    assert not denial("git push")
    assert RULE in denial(attempt="1")
    assert denial(attempt="1")
    assert not denial(attempt="2") and not denial()
    assert denial(session="t") and denial(subagent="a1")


def test_always_stops_every_attempt_until_it_is_off(call, project, rule, guard, denial):
    guard(rule, "always")
    assert all(RULE in denial("cd x && git push --force origin main") for _ in range(3))
    guard(rule, "off")
    assert not denial()
    shown = call("show", project=project, id=rule)
    assert [(e["new"], e["actor"]) for e in shown["history"] if e["action"] == "guard"] == [
        ("always", "tester"),
        ("off", "tester"),
    ]
    assert shown["deliveries"]["stops"] == 3


def test_a_path_guard_stops_edits_from_anywhere_and_no_read(project, tmp_path, lesson, guard, denial):
    guard(lesson("These are generated.", "path:gen/**"), "always")
    file = str(write(project / "gen/a.py", ""))
    (project / "link.py").symlink_to(file)
    (project / "vendor/.git").mkdir(parents=True)
    for folder in (project, project / "vendor", tmp_path):
        assert denial("", project=folder, edits=[(str(project / "ok.py"), ""), (file, "x")])
    assert denial("", edits=[(str(project / "link.py"), "x")]) and denial("", edits=[(f"{project}/a/../gen/b", "")])
    assert not denial("", reads=[file]) and not denial("", event="post-tool-use", edits=[(file, "x")])


def test_a_guard_holds_in_its_projects_worktrees_and_nowhere_else(call, project, tmp_path, rule, guard, denial):
    guard(rule, "always")
    git(project, "init", "-q")
    commit_all(project)
    git(project, "worktree", "add", "-q", str(tmp_path / "tree"))
    (tmp_path / "other").mkdir()
    call("project.add", paths=[tmp_path / "other"])
    assert denial(project=tmp_path / "tree") and not denial(project=tmp_path / "other")
    call("project.hooks", project=project, enabled=False)
    assert not denial()


def test_a_global_guard_holds_in_every_project(lesson, guard, denial):
    guard(lesson(RULE, "command:git push --force", scope="global"), "always")
    assert denial()


@pytest.mark.parametrize(("old", "new"), [("never", "often"), ("push --force", "*"), ("— History", "— Past")])
def test_an_edit_suspends_it_until_it_is_confirmed_again(call, project, rule, guard, denial, old, new):
    seen = guard(rule, "always")["version"]
    file = Path(call("show", project=project, id=rule)["path"])
    write(file, file.read_text().replace(old, new))
    assert not denial()
    assert call("guards.list", project=project)["guards"][0]["suspended"] == "the lesson was edited"
    assert "GUARD_SUSPENDED" in str(call("doctor"))
    with pytest.raises(EchokeepError, match="changed since it was shown"):
        guard(rule, "always", version=seen)
    guard(rule, "always")
    assert denial()


def test_an_agent_can_neither_widen_nor_disarm_it(call, project, lesson, guard, denial):
    rule = lesson(RULE)
    with pytest.raises(EchokeepError, match="states no command"):
        guard(rule, "always")
    call("triggers", project=project, id=rule, add=["command:git push --force"])
    guard(rule, "always")
    call("triggers", project=project, id=rule, add=["command:ls"])
    with pytest.raises(EchokeepError, match="a guard rests on"):
        call("triggers", project=project, id=rule, remove=["command:git push --force"])
    assert denial() and not denial("ls")


def test_an_agents_request_waits_for_a_person(call, project, rule, denial):
    call("guards.request", project=project, id=rule, mode="always", reason="I nearly did it")
    assert not denial()
    [asked] = call("suggestions.list", project=project)["suggestions"]
    assert (asked["kind"], asked["entries"]) == ("guard", [rule])
    call("suggestions.accept", project=project, id=asked["id"], confirmed_by="terminal")
    assert denial()
    call("suggestions.undo", project=project, id=asked["id"], confirmed_by="terminal")
    assert not denial()


def test_no_file_makes_a_guard(call, project, tmp_path, rule, guard, denial):
    write(echoes(project), entry("Lists", "No ls.", when="command:ls", guard="always", tags="guard:always"))
    assert not denial("ls")
    guard(rule, "always")
    call("export", file=tmp_path / "all.jsonl")
    guard(rule, "off")
    call("import", file=tmp_path / "all.jsonl")
    assert not denial()


def test_a_denial_keeps_to_two_thousand_characters(lesson, guard, denial):
    for word in ("alpha", "bravo", "charlie", "delta"):
        guard(lesson(f"{word} " * 900, "command:git push"), "once")
    first, second = denial(), denial()
    assert len(first) <= 2000 and "charlie" in first and "delta" in second and not denial()
