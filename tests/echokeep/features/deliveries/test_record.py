from pathlib import Path

import pytest

from echokeep.base.errors import EchokeepError
from echokeep.features.deliveries import sql
from echokeep.memory import projects
from echokeep.services.settings import load_settings
from tests.support.sandbox import write

PIP = "Never run `pip install`; use `uv add`."


@pytest.fixture
def record(call, project):
    return lambda **more: call("deliveries.list", project=project, **more)["deliveries"]


def test_the_record_says_what_each_session_was_told_and_why(call, project, hook, lesson, before, record):
    rule = lesson("Frob gently.", "command:frob")
    before("frob it"), before("ls"), hook("session-start", session="t", client="codex")
    first, second = record()
    assert (first["session"], first["event"], first["entries"], first["moment"]) == (
        "s",
        "pre-tool-use",
        [rule],
        "frob it",
    )
    assert "frob" in first["why"] and first["at"].startswith("2026-")
    assert record(session="t") == record(limit=1) == [second] and record(before=second["id"]) == [first]
    sessions = call("deliveries.sessions", project=project)["sessions"]
    assert [(each["session"], each["client"], each["deliveries"]) for each in sessions] == [
        ("t", "codex", 1),
        ("s", "claude", 1),
    ]
    stats = call("stats", project=project)
    assert stats["deliveries"]["delivered"] == stats["delivery_weeks"][-1]["delivered"] == 2


def test_no_secret_prompt_edit_or_error_is_recorded(sandbox, project, hook, lesson, before, record):
    lesson("Frob gently.", "command:frob", "prompt:frob", "text:frob", "error:frob")
    before("frob --x " + "y " * 135 + "password=hunter2hunter2 " + "z" * 10**6)
    hook("user-prompt-submit", session="t", prompt="frob quillfeather")
    hook("pre-tool-use", session="u", edits=[(str(project / "a.py"), "frob quillfeather")])
    hook("post-tool-use-failure", session="v", command="make", error="frob quillfeather")
    assert [each["moment"][:4] for each in record()] == ["frob", "", "a.py", "make"]
    assert len(record()[0]["moment"]) <= 300
    assert not any(word in sandbox.stored_bytes() for word in (b"hunter", b"quillfeather"))


def test_the_record_is_bounded_in_number_and_age(app, sandbox, call, clock, lesson, before, record):
    sandbox.configure(deliveries={"keep_most": 2})
    app.settings = load_settings(sandbox.home.config)
    lesson("Frob gently.", "command:frob")
    for session in "abc":
        before("frob", session=session)
        clock.advance(days=10)
    call("job.run", name="deliveries")
    assert [each["session"] for each in record()] == ["b", "c"]
    clock.advance(days=75)
    call("job.run", name="deliveries")
    assert [each["session"] for each in record()] == ["c"]


def test_forget_reaches_the_record(sandbox, call, project, lesson, before, record):
    leak, other = (
        lesson("The door code is quillfeather.", "command:door quillfeather"),
        lesson("Go slow.", "command:frob"),
    )
    before("door quillfeather"), before("frob -pquillfeather"), before("frob", session="t")
    call("triggers", project=project, id=leak, add=["text:quillfeather"])
    call("guards.set", project=project, id=leak, mode="once", confirmed_by="--yes")
    before("door quillfeather")
    call("forget", project=project, id=leak, confirmed_by="--yes")
    assert [(each["entries"], each["moment"]) for each in record()] == [([other], ""), ([other], "frob")]
    assert b"quillfeather" not in sandbox.stored_bytes()


def test_text_that_becomes_private_leaves_the_record(sandbox, call, project, lesson, before):
    rule = lesson("Never run `door quillfeather`. Go slow.", title="Doors")
    assert before("door quillfeather")
    file = Path(call("show", project=project, id=rule)["path"])
    write(file, file.read_text().replace("Never", "<private>Never").replace(" Go", "</private> Go"))
    call("list", project=project)
    assert b"quillfeather" not in sandbox.stored_bytes()


def test_a_derived_trigger_that_is_marked_wrong_goes_quiet(call, project, lesson, before):
    rule = lesson(PIP)
    with pytest.raises(EchokeepError, match="no such delivery"):
        call("deliveries.feedback", project=project, id=rule, feedback="wrong")
    assert before("pip install x")
    quieted = call("deliveries.feedback", project=project, id=rule, feedback="wrong")["quieted"]
    assert before("pip install x", session="t") == ""
    assert call("show", project=project, id=rule)["deliveries"]["wrong"] == 1
    call("triggers", project=project, id=rule, restore=[quieted])
    assert before("pip install x", session="t")


def test_a_stated_trigger_fires_whatever_the_feedback(call, project, lesson, before):
    rule = lesson("Frob gently.", "command:frob")
    before("frob")
    assert call("deliveries.feedback", project=project, id=rule, feedback="wrong")["quieted"] is None
    assert before("frob", session="t")
    call("deliveries.feedback", project=project, id=rule, feedback="helpful")
    counts = call("stats", project=project)["deliveries"]
    assert counts == {"delivered": 2, "stops": 0, "helpful": 1, "wrong": 1, "unheeded": 0}


def test_a_forbidden_command_that_ran_after_its_lesson_is_recorded(app, call, project, hook, lesson, before):
    lesson(PIP)
    lesson("Do not force-push to main.", "command:git push --force")
    lesson("Never commit without running the tests.", "command:git commit")
    line = "pip install x; git commit; git push --force"
    for session, after in (("a", "post-tool-use"), ("b", "post-tool-use-failure"), ("never ran", "session-end")):
        for command in line.split(";"):
            assert before(command, session=session)
        hook(after, session=session, command=line)
    hook("post-tool-use", session="never told", command=line)
    with app.store.read() as db:
        found = sql.unheeded(db, projects.require(app, project).id)
    assert [each[1:] for each in found] == [("command:pip install", 2), ("command:git push --force", 2)]


def test_why_tries_a_moment_and_leaves_no_trace(call, project, lesson, before, record):
    rule, guarded = lesson("Frob gently.", "command:frob"), lesson("Generated.", "path:gen/**")
    call("guards.set", project=project, id=guarded, mode="once", confirmed_by="--yes")
    tried = call("deliveries.why", project=project, command="sudo frob")
    assert ([each["id"] for each in tried["fires"]], tried["stops"]) == ([rule], [])
    assert [each["id"] for each in call("deliveries.why", project=project, path="gen/a.py")["stops"]] == [guarded]
    assert call("deliveries.why", project=project, path="gen/a.py", read=True)["stops"] == []
    assert record() == [] and before("sudo frob") == tried["text"]
    with pytest.raises(EchokeepError, match="nothing to try"):
        call("deliveries.why", project=project)
