import shutil

import pytest

from echokeep.features.history.causes import cause_of, pattern_of
from echokeep.search.triggers.stated import has_phrase
from tests.support.transcripts import new_id

MISSING = (
    "Traceback (most recent call last):\n  File \"/tmp/a1/x.py\", line 3\nModuleNotFoundError: No module named 'shop'"
)


@pytest.fixture
def suggested(history, call, project):
    def suggested():
        history("list")
        call("job.run", name="history")
        return call("suggestions.list", project=project)["suggestions"]

    return suggested


def test_three_sessions_make_a_lesson_with_its_fix(session, suggested, call, hook, project):
    error = "Error: port 80{}, on host db, is not allowed"
    for number in range(3):
        assert suggested() == []
        one = session().run("make test", error.format(number)).run("make test", error.format(number))
        one.run("git status").run("make services").run("make test 2>&1 | tail -5")
    [suggestion] = suggested()
    assert suggestion["kind"] == "failure" and suggestion["reason"].endswith("It passed after `make services`.")

    def told():
        return "make services" in hook("post-tool-use-failure", error=error.format(99), session=new_id())

    decide = {"project": project, "id": suggestion["id"], "confirmed_by": "--yes"}
    assert not told()
    for step, comes_up in (("accept", True), ("undo", False), ("accept", True)):
        call(f"suggestions.{step}", **decide)
        assert told() is comes_up
    assert suggested() == []


@pytest.mark.parametrize(
    ("then", "fix"),
    [
        (lambda one, n: one.run("uv run python x.py"), "It passed as `uv run python x.py`."),
        (lambda one, n: one.edit("setup.cfg").run("python x.py"), "It passed after an edit of `setup.cfg`."),
        (lambda one, n: one.edit(f"{n}.py").run("python x.py"), "'shop'`."),
        (lambda one, n: one.edit("a").edit("b").edit("c").run("python x.py"), "'shop'`."),
        (lambda one, n: one.run("python y.py"), "'shop'`."),
    ],
)
def test_a_fix_is_named_only_if_it_is_clear(session, suggested, then, fix):
    for number in range(3):
        then(session().run("python x.py", MISSING), number)
    assert suggested()[0]["reason"].endswith(fix)


def test_a_task_that_failed_counts_only_with_a_fix_that_sessions_share(session, suggested):
    def linted():
        return session().run("mise run lint", "[lint] $ ./lint\n[lint] ERROR task failed")

    for number in range(3):
        linted().edit(f"{number}.go").run("mise run lint")
    assert suggested() == []
    for _ in range(3):
        linted().run("mise run fmt").run("mise run lint")
    assert suggested()[0]["reason"].endswith("It passed after `mise run fmt`.")


def test_forks_and_the_clients_own_errors_do_not_count(session, suggested):
    first = session().run("python x.py", MISSING)
    for _ in range(3):
        shutil.copy(first.path, first.path.with_stem(new_id()))
        one = session().call("Edit", {"file_path": "a"}, "<tool_use_error>File has not been read yet", failed=True)
        one.call("Bash", {"command": "rm a"}, "Permission to use Bash has been denied.", failed=True)
        one.call("Bash", {"command": "make"}, "<tool_use_error>Something new is invalid</tool_use_error>", failed=True)
    assert suggested() == []


@pytest.mark.parametrize(
    "output",
    [
        "FAILED tests/test_a.py::test_b - KeyError: 'x'\n1 failed, 3 passed",
        "--- FAIL: TestA (0.00s)\n    a_test.go:9: unexpected error: no such file\nFAIL\tpkg\t0.1s",
        " FAIL  src/a.test.ts\nAssertionError: expected 'command not found' to be 'ok'",
        "test a ... FAILED\nerror: test failed, to rerun pass `--lib`",
        "Command timed out after 2m 0s",
        "ls: cannot access 'a': No such file or directory",
        "",
    ],
)
def test_outputs_that_teach_nothing(output):
    assert cause_of(output) is None


@pytest.mark.parametrize(
    ("output", "pattern"),
    [
        (MISSING, "ModuleNotFoundError: No module named 'shop'"),
        ("E   ModuleNotFoundError: No module named 'a'\n1 failed", "ModuleNotFoundError: No module named 'a'"),
        ("/bin/bash: line 1: python: command not found", "python: command not found"),
        ("(eval):1: command not found: mise", "command not found: mise"),
        ("Error: connect ECONNREFUSED 127.0.0.1:5432", "Error: connect ECONNREFUSED"),
        (
            "fatal: Unable to create '/home/a/b/.git/index.lock': exists",
            "fatal: Unable to create '*index.lock': exists",
        ),
        (
            "[fmt] $ check\nThese files need formatting:\na.go\nb.go\n[fmt] ERROR task failed",
            "These files need formatting:",
        ),
    ],
)
def test_causes_and_their_triggers(output, pattern):
    assert pattern_of(cause_of(output)) == pattern
    assert has_phrase(" ".join(output.casefold().split()), pattern)
