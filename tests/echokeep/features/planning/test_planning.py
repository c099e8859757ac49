import pytest

from daemon.notices import Occasion
from daemon.notices.plans import active_plans
from echokeep.api.hooks import HookEvent
from echokeep.base.errors import EchokeepError
from echokeep.memory import projects

SECRET = "ghp_" + "a1B2" * 9


@pytest.fixture
def do(call, project):
    return lambda operation, **arguments: call(operation, **{"project": project, **arguments})


def refusal(do, operation, **arguments):
    with pytest.raises(EchokeepError) as raised:
        do(operation, **arguments)
    return raised.value.code


def test_ideas_are_listed_by_priority_then_age(do):
    for title, priority in (("a", "low"), ("b", "medium"), ("c", "high"), ("d", "medium")):
        do("icebox.add", title=title, priority=priority)
    assert [idea["title"] for idea in do("icebox.list")["ideas"]] == ["c", "b", "d", "a"]


def test_an_open_idea_is_not_added_twice(do):
    first = do("icebox.add", title="Cache  it")
    assert do("icebox.add", title="Cache it")["id"] == first["id"]
    assert do("icebox.add", title="Cache it", description="on disk")["id"] != first["id"]


def test_an_update_changes_only_what_it_names(do, clock):
    old = do("icebox.add", title="Cache it", description="on disk", priority="high")
    clock.advance(days=1)
    do("icebox.update", id=old["id"], status="dropped")
    assert do("icebox.list")["ideas"] == []
    changed = {"status": "dropped", "updated_at": "2026-06-02T12:00:00+00:00"}
    assert do("icebox.list", status="all")["ideas"] == [old | changed]
    assert do("icebox.update", id=old["id"], description="")["description"] == ""
    assert refusal(do, "icebox.update", id=old["id"]) == "BAD_USAGE"


def test_an_idea_is_promoted_once(do):
    idea = do("icebox.add", title="Cache it", description="on disk")
    plan = do("icebox.promote", id=idea["id"])
    assert (plan["title"], plan["description"], plan["steps"][0]["text"]) == ("Cache it", "on disk", "Cache it")
    assert [i["plan"] for i in do("icebox.list", status="promoted")["ideas"]] == [plan["id"]]
    assert refusal(do, "icebox.promote", id=idea["id"]) == "IDEA_PROMOTED"
    assert refusal(do, "icebox.update", id=idea["id"], status="open") == "IDEA_PROMOTED"
    assert len(do("plan.list")["plans"]) == 1


def test_the_next_step_is_the_one_in_progress_else_the_first_pending(do):
    plan = do("plan.create", title="Move", steps=["a", "b", "c"])["id"]
    assert do("plan.update_step", id=plan, step=1, status="blocked", note="waits")["next_step"] == 2
    assert do("plan.update_step", id=plan, step=3, status="in_progress")["next_step"] == 3
    after = do("plan.update_step", id=plan, step=1, status="skipped")
    assert after["steps"][0] == {"number": 1, "text": "a", "status": "skipped", "note": "waits"}
    assert after["steps_finished"] == 1


def test_only_the_number_after_the_last_adds_a_step(do):
    plan = do("plan.create", title="Move", steps=["a"])["id"]
    assert refusal(do, "plan.update_step", id=plan, step=2, status="done") == "STEP_UNKNOWN"
    assert refusal(do, "plan.update_step", id=plan, step=3, text="c") == "STEP_UNKNOWN"
    assert refusal(do, "plan.update_step", id=plan, step=0, text="c") == "BAD_USAGE"
    assert [step["text"] for step in do("plan.update_step", id=plan, step=2, text="b")["steps"]] == ["a", "b"]


@pytest.mark.parametrize(
    ("step", "asked", "status"), [("done", None, "done"), ("pending", None, "abandoned"), ("pending", "done", "done")]
)
def test_a_closed_plan_stays_readable_and_unchanged(do, step, asked, status):
    plan = do("plan.create", title="Move", steps=["a"])["id"]
    do("plan.update_step", id=plan, step=1, status=step)
    closed = do("plan.close", id=plan, status=asked, outcome="so it went")
    assert (closed["status"], closed["outcome"], closed["next_step"]) == (status, "so it went", None)
    assert refusal(do, "plan.update_step", id=plan, step=1, status="blocked") == "PLAN_CLOSED"
    assert refusal(do, "plan.close", id=plan) == "PLAN_CLOSED"
    assert (do("plan.list")["plans"], do("plan.get", id=plan)) == ([], closed)


def test_another_project_sees_and_changes_nothing(do, sandbox):
    idea, plan = do("icebox.add", title="Ours")["id"], do("plan.create", title="Ours", steps=["a"])["id"]
    other = sandbox.root / "other"
    other.mkdir()
    do("icebox.add", project=other, title="Theirs")
    assert [i["title"] for i in do("icebox.list", project=other)["ideas"]] == ["Theirs"]
    assert do("plan.list", project=other, status="all")["plans"] == []
    assert refusal(do, "icebox.update", project=other, id=idea, title="x") == "IDEA_UNKNOWN"
    assert refusal(do, "icebox.promote", project=other, id=idea) == "IDEA_UNKNOWN"
    assert refusal(do, "plan.get", project=other, id=plan) == "PLAN_UNKNOWN"
    assert refusal(do, "plan.update_step", project=other, id=plan, step=1, status="done") == "PLAN_UNKNOWN"
    assert refusal(do, "plan.close", project=other, id=plan) == "PLAN_UNKNOWN"


def test_no_field_stores_a_secret_or_a_private_block(do, sandbox):
    text = f"visible {SECRET} <private>hushhush</private>"
    idea = do("icebox.add", title=text, description=text)["id"]
    do("icebox.update", id=idea, title=f"new {text}", description=f"new {text}")
    do("icebox.promote", id=idea, steps=[text])
    plan = do("plan.create", title=text, description=text, steps=[text])["id"]
    do("plan.update_step", id=plan, step=2, text=text, note=text)
    do("plan.close", id=plan, outcome=text)
    stored = sandbox.stored_bytes()
    assert b"visible" in stored and SECRET.encode() not in stored and b"hushhush" not in stored


@pytest.mark.parametrize(
    "arguments",
    [
        {"title": " \n"},
        {"title": "<private>all of it</private>"},
        {"title": "x" * 1001},
        {"description": "x" * 20_001},
        {"steps": ["a", ""]},
        {"steps": ["a"] * 201},
    ],
)
def test_text_that_does_not_fit_is_refused_whole(do, arguments):
    assert refusal(do, "plan.create", **{"title": "Move", **arguments}) == "BAD_USAGE"
    assert do("plan.list", status="all")["plans"] == []


def test_a_long_description_is_kept_whole(do):
    assert do("icebox.add", title="Long", description="語" * 20_000)["description"] == "語" * 20_000


def test_a_new_session_is_told_of_active_plans(do, app, project):
    def told(event):
        return [
            n.text
            for n in active_plans(
                app, Occasion(HookEvent(event=event, project=str(project)), projects.require(app, project), project)
            )
        ]

    assert told("session-start") == []
    for number in range(5):
        do("plan.create", title=f'Move "{number}"', steps=["a"])
    do("plan.close", id=5)
    (text,) = told("session-start")
    assert '4 "Move \\"3\\"" (0 of 1 steps finished)' in text and text.endswith("and 1 more.")
    assert told("user-prompt-submit") == []
