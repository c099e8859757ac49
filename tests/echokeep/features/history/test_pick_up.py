import pytest

from tests.support.sandbox import commit_all, git, write


@pytest.fixture(autouse=True)
def on_work(project):
    commit_all(write(project / "a", "a").parent)
    git(project, "checkout", "-qb", "work")


def test_a_session_opens_with_the_last_one_on_its_branch(session, history, hook):
    session(3, branch="work").ask("An older request")
    last = session(2, branch="work").ask("Start").run("make lint", "bad").edit("a.py").run("make lint 2>&1 | tail")
    last.ask("Mend the refund").edit("b.py").run("grep x a.py", "no").run("pytest", "FAILED test_refund")
    last.answer("One test is left.")
    session(1, branch="other").ask("Another branch")
    history("on")
    assert hook("session-start").splitlines()[-6:-1] == [
        f"The last session on work ({last.at.date()}, claude, {last.session}):",
        "  Last request: Mend the refund",
        "  Last answer: One test is left.",
        "  Edited: b.py, a.py",
        "  Still failing: `pytest`: FAILED test_refund",
    ]
    assert hook("session-start") == ""


def test_it_comes_back_after_a_compaction_with_the_session_itself(session, history, hook):
    session(2, branch="work").ask("Yesterday's request")
    own = session(0, branch="work").ask("Today's request")
    history("on")
    assert "Today's" not in hook("session-start", session=own.session)
    told = hook("session-start", session=own.session, afresh=True)
    assert told.index("Today's") < told.index("Yesterday's")


def test_a_summary_does_it_with_history_off(call, hook, project, clock):
    call("session.summary", project=project, summary="Refunds are half done.")
    assert "Its summary: Refunds are half done." in hook("session-start")
    git(project, "checkout", "-qb", "other")
    assert "Its summary" not in hook("session-start", session="elsewhere")
    git(project, "checkout", "-q", "work")
    clock.advance(days=31)
    assert "Its summary" not in hook("session-start", session="late")


def test_a_summary_stands_for_its_own_session_only(session, history, call, hook, project, clock):
    session(0.01, branch="work").ask("First request").edit("a.py")
    call("session.summary", project=project, summary="Refunds are half done.")
    history("on")
    told = hook("session-start")
    assert "Its summary" in told and "Edited: a.py" in told and "First request" not in told
    clock.advance(days=2)
    session(1, branch="work").ask("Second request")
    history("on")
    told = hook("session-start", session="next")
    assert "Second request" in told and "Its summary" not in told
    history("off")
    assert "Second request" not in hook("session-start", session="off")
