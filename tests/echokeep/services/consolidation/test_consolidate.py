from datetime import timedelta

import pytest

from echokeep.base.errors import EchokeepError
from echokeep.services.consolidation import comparison
from tests.support.sandbox import append, commit_all, echoes, entry, git, write

WORDINGS = [
    "Always use uv to install packages, never pip.",
    "Install packages with uv rather than pip.",
    "Don't use pip; install packages with uv.",
    "Never install packages with pip. Use uv instead.",
]
OLD, NEW = "Tests use SQLite only.", "Decision changed: tests use Postgres."


@pytest.fixture
def save(call, project):
    return lambda text, **more: call("save", **{"project": project, "content": text} | more)


@pytest.fixture
def waiting(call, project):
    return lambda where=project: call("suggestions.list", project=where)["suggestions"]


@pytest.fixture
def decide(call, project):
    def decide(how, suggestion, **more):
        return call(f"suggestions.{how}", project=project, id=suggestion["id"], confirmed_by="--yes", **more)

    return decide


@pytest.fixture
def recalled(call, project):
    return lambda query="": [each["content"] for each in call("context", project=project, query=query)["entries"]]


def notes(*texts, date="2026-06-01"):
    return "".join(entry(" ".join(text.split()[:3]), text, tier="Notes", date=date) for text in texts)


def test_four_wordings_are_one_suggestion_and_take_one_place(save, waiting, hook):
    replies = [save(text) for text in WORDINGS]
    assert {each["id"] for each in replies[-1]["noticed"]} == {reply["id"] for reply in replies[:-1]}
    (repeat,) = waiting()
    assert (repeat["kind"], len(repeat["entries"])) == ("repeat", 4)
    told = [hook("user-prompt-submit", prompt=f"{text} Please.", session="one") for text in WORDINGS]
    assert sum(text in "".join(told) for text in WORDINGS) == 1


def test_the_kept_repeat_gets_the_others_counters_and_triggers_until_that_is_undone(
    save, waiting, decide, call, project
):
    kept, other = save(WORDINGS[0])["id"], save(WORDINGS[1], when=["command:pip install"])["id"]
    call("show", project=project, id=other)

    def standing():
        return (
            call("show", project=project, id=kept, record=False)["access_count"],
            "pip install" in str(call("triggers", project=project, id=kept)["triggers"]),
            call("show", project=project, id=other, record=False)["state"],
        )

    (repeat,) = waiting()
    decide("accept", repeat, keep=kept)
    assert standing() == (1, True, "superseded")
    decide("undo", repeat)
    assert standing() == (0, False, "active")
    assert [each["id"] for each in waiting()] == [repeat["id"]]


def test_of_repeats_the_newest_wording_is_told_and_kept(project, waiting, recalled):
    write(echoes(project), notes(WORDINGS[1], date="2026-05-02") + notes(WORDINGS[0], date="2026-05-01"))
    assert waiting()[0]["texts"][0]["content"] == WORDINGS[1]
    assert recalled(WORDINGS[0]) == [WORDINGS[1]]


def test_a_dismissed_pair_is_not_grouped_again_by_a_third_wording(save, waiting, decide):
    apart = {save(text)["id"] for text in WORDINGS[:2]}
    decide("dismiss", waiting()[0])
    save(WORDINGS[2])
    assert waiting()
    assert not any(apart <= set(each["entries"]) for each in waiting())


def test_the_newer_side_leads_with_a_warning_even_if_only_the_older_was_found(save, waiting, call, project, decide):
    old, new = save(OLD), save(NEW)
    assert [(each["kind"], each["id"], each["text"]) for each in new["noticed"]] == [("reversal", old["id"], OLD)]
    first, second = call("context", project=project, query="sqlite")["entries"]
    assert (first["content"], second["content"]) == (NEW, OLD)
    assert old["id"] in first["warnings"][0]
    assert new["id"] in second["warnings"][0]
    decide("dismiss", waiting()[0])
    assert [each["warnings"] for each in call("context", project=project, query="sqlite")["entries"]] == [[]]


def test_save_names_the_end_date_that_it_read(save):
    assert save("Merge freeze until December 20, 2031.")["until"] == "2031-12-20"
    assert save("No deploys.", until="2031-01-05")["until"] == "2031-01-05"
    assert save(OLD)["until"] is None


def test_the_date_says_which_is_newer_and_not_the_line(project, waiting):
    write(echoes(project), notes("The pool size is 20.", date="2026-06-02") + notes("The pool size is 10."))
    assert [text["content"] for text in waiting()[0]["texts"]] == ["The pool size is 20.", "The pool size is 10."]


def test_a_reversed_rule_of_an_instruction_file_is_named_by_its_line(project, waiting, decide):
    rules = f"# Rules\n\n- Keep functions short.\n- {OLD}\n"
    write(project / "AGENTS.md", rules)
    write(echoes(project), notes(NEW, date="2026-01-01"))
    (place,) = decide("accept", waiting()[0])["lines_to_edit"]
    assert (place["path"], place["line"]) == (str(project / "AGENTS.md"), 4)
    assert (project / "AGENTS.md").read_text() == rules


def test_rules_that_were_written_to_stand_together_are_left_alone(project, waiting):
    write(project / "AGENTS.md", "- Run the tests with `make test`.\n\n# Slow\n\n- Run the tests with `make slow`.\n")
    write(project / "web/AGENTS.md", "- Run the tests with `make web`.\n")
    assert waiting() == []


def test_a_log_of_like_sentences_is_no_chain_of_reversals(project, waiting):
    write(echoes(project), notes(*(f"The nightly import read {count} rows." for count in range(100, 108))))
    assert waiting() == []


def test_an_edit_takes_the_question_back(project, waiting):
    write(echoes(project), entry("A", OLD, tier="Notes") + entry("B", NEW, tier="Notes"))
    assert waiting()
    write(echoes(project), entry("A", "Keep functions short.", tier="Notes") + entry("B", NEW, tier="Notes"))
    assert waiting() == []


def test_a_rewording_of_a_rejected_text_is_held_back_and_its_opposite_is_saved(save, call, project, waiting, recalled):
    rejected = save("Always mock the database in integration tests.")["id"]
    call("verdict.give", project=project, id=rejected, kind="rejected", reason="it hid a bug", confirmed_by="--yes")
    rewording = "In integration tests, the database should be mocked."
    reply = save(rewording)
    assert (reply["status"], reply["id"]) == ("rejected", rejected)
    assert "it hid a bug" in reply["reason"]
    write(echoes(project), notes(rewording))
    assert [each["kind"] for each in waiting()] == ["rejected"]
    assert recalled("integration tests database") == []
    assert save("Never mock the database in integration tests.")["status"] == "saved"
    call("verdict.undo", project=project, id=rejected, confirmed_by="--yes")
    assert "rejected" not in [each["kind"] for each in waiting()]


@pytest.mark.parametrize("stated", [False, True])
def test_a_text_is_injected_up_to_its_last_day(save, clock, recalled, waiting, decide, stated):
    day = (clock() + timedelta(days=1)).date().isoformat()
    save("Merge freeze.", until=day) if stated else save(f"Merge freeze until {day}")
    clock.advance(days=1)
    assert (len(recalled("merge freeze")), waiting()) == (1, [])
    clock.advance(days=1)
    assert recalled("merge freeze") == recalled() == []
    (expired,) = waiting()
    assert (expired["kind"], expired["reason"]) == ("expired", f"it held until {day}")
    assert decide("accept", expired)["suggestion"]["texts"][0]["state"] == "deprecated"
    decide("undo", expired)
    decide("dismiss", expired)
    assert (len(recalled("merge freeze")), waiting()) == (1, [])


def test_until_must_be_a_date(save):
    with pytest.raises(EchokeepError, match="not a date"):
        save("Merge freeze.", until="soon")


def test_what_several_projects_learned_can_be_elevated(save, sandbox, call, project, waiting, decide):
    others = [sandbox.root / name for name in ("second", "third", "unrelated")]
    for folder, text in zip([project, *others], [*WORDINGS[:3], OLD], strict=True):
        folder.mkdir(exist_ok=True)
        save(text, project=folder)
    (shared,) = waiting()
    assert (shared["kind"], shared["reason"], waiting(others[2])) == ("shared", "3 projects learned this", [])

    def elevated():
        return len(call("search", project=others[2], query="pip", scope="global")["results"])

    for how, count in (("accept", 1), ("undo", 0), ("accept", 1)):
        decide(how, shared)
        assert elevated() == count


def test_a_repeat_is_suggested_although_another_project_learned_it_too(save, sandbox, project, waiting):
    (other := sandbox.root / "other").mkdir()
    save(WORDINGS[0], project=other)
    write(echoes(project), notes(WORDINGS[1], *(f"w{number}" for number in range(100)), WORDINGS[2]))
    assert [each["kind"] for each in waiting()] == ["repeat", "shared"]


def test_a_second_clone_has_learned_nothing(save, sandbox, project, call, waiting):
    git(project, "init", "-q")
    save(WORDINGS[0])
    commit_all(project)
    git(project, "clone", "-q", ".", sandbox.root / "clone")
    call("project.add", paths=[sandbox.root / "clone"])
    assert waiting(sandbox.root / "clone") == []


def test_a_lesson_that_goes_unheeded_can_become_a_guard(save, hook, waiting, decide, call, project):
    save("Never run `pip install`; use `uv add`.", when=["command:pip install"])
    for session in ("one", "two"):
        assert waiting() == []
        hook("pre-tool-use", command="pip install rich", session=session)
        hook("post-tool-use", command="pip install rich", session=session)
        hook("pre-tool-use", command="pip install six", session=session)
        hook("post-tool-use", command="pip install six", session=session)
    (unheeded,) = waiting()

    def is_denied(session):
        return bool(
            call("hook.event", event="pre-tool-use", project=project, command="pip install x", session=session)[
                "denial"
            ]
        )

    decide("accept", unheeded)
    assert is_denied("three")
    decide("undo", unheeded)
    assert not is_denied("four")


def test_a_dry_run_says_what_a_run_does_and_a_second_run_finds_nothing(project, call):
    write(echoes(project), notes(*WORDINGS, OLD, NEW, "Merge freeze until 2020-01-01"))
    trial, real, again = (call("job.run", name="consolidate", dry_run=dry) for dry in (True, False, False))
    assert trial["suggested"] == real["suggested"] == {"repeat": 1, "reversal": 1, "expired": 1}
    assert (real["compared"], again["compared"], again["changed"]) == (7, 0, 0)


def test_a_new_entry_is_compared_with_its_neighbours_only(project, call, waiting, monkeypatch):
    write(echoes(project), notes(OLD, *(f"Tests of k{number} need m{number} and p{number}." for number in range(150))))
    call("job.run", name="consolidate")
    judged, judge = [], comparison.judge
    monkeypatch.setattr(comparison, "judge", lambda *pair: judged.append(pair) or judge(*pair))
    append(echoes(project), notes(NEW))
    assert [text["content"] for text in waiting()[0]["texts"]] == [NEW, OLD]
    assert len(judged) <= 24


def test_the_model_finds_a_repeat_with_few_words_in_common(model, save, waiting):
    save("Use type hints on every public function.")
    save("All public functions need type annotations.")
    assert [each["kind"] for each in waiting()] == ["repeat"]
