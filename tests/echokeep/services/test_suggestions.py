import pytest

from echokeep.base.errors import EchokeepError
from echokeep.store import suggestions, views
from tests.support.sandbox import echoes, entry, write

OLD, NEW = entry("Apples", "Pick the zanzibar apples."), entry("Ferries", "Ferries leave from the north pier.")


@pytest.fixture
def suggest(app, call, project):
    write(echoes(project), OLD + NEW)
    app.catch_up()

    def suggest():
        with app.store.write() as db:
            old, new = views.keys(db, [1, 2])
            return suggestions.suggest(
                db, old.project_id, "reversal", [new.pk, old.pk], "zanzibar", key="k", at=app.timestamp()
            )

    assert suggest()
    return suggest


@pytest.fixture
def waiting(call, project):
    return lambda **more: call("suggestions.list", project=project, **more)["suggestions"]


@pytest.fixture
def decide(call, project):
    return lambda how, **more: call(f"suggestions.{how}", project=project, id="s1", confirmed_by="--yes", **more)


def states(decided):
    return [text["state"] for text in decided["suggestion"]["texts"]]


def test_accepting_is_audited_and_can_be_undone(suggest, waiting, decide, call, project):
    (found,) = waiting()
    assert [text["title"] for text in found["texts"]] == ["Ferries", "Apples"]
    assert states(decide("accept")) == ["active", "superseded"]
    assert not waiting()
    assert len(waiting(state="accepted")) == 1
    with pytest.raises(EchokeepError, match="accepted already"):
        decide("dismiss")
    assert states(decide("undo")) == ["active", "active"]
    assert waiting() == [found]


def test_the_other_entry_can_be_kept(suggest, waiting, decide):
    with pytest.raises(EchokeepError, match="not one entry"):
        decide("accept", keep="zzzz")
    assert states(decide("accept", keep=waiting()[0]["entries"][1])) == ["superseded", "active"]


def test_a_dismissed_one_stays_dismissed(suggest, waiting, decide):
    decide("dismiss")
    assert not suggest()
    assert not waiting()


def test_a_verdict_on_one_side_settles_it(suggest, waiting, call, project):
    call("verdict.give", project=project, id=waiting()[0]["entries"][1], kind="deprecated", confirmed_by="--yes")
    assert not waiting()


@pytest.mark.parametrize("decided", [False, True])
def test_forgetting_an_entry_erases_the_reason(suggest, waiting, decide, call, project, sandbox, decided):
    old = waiting()[0]["entries"][1]
    if decided:
        decide("dismiss")
    call("forget", project=project, id=old, confirmed_by="--yes")
    assert b"zanzibar" not in sandbox.stored_bytes()
