import pytest

from tests.support.sandbox import echoes, entry, write


@pytest.fixture
def save(call, project):
    return lambda text, **more: call("save", **{"project": project, "content": text} | more)["id"]


@pytest.fixture
def answer(call, project):
    return lambda **parts: call("tend.answer", project=project, **{"triggers": {}, "advice": {}, "lessons": {}} | parts)


def test_the_digest_tells_the_week(save, call, project, hook, clock):
    write(project / "AGENTS.md", "- Keep functions short.\n")
    old = save("Tests use SQLite only.")
    clock.advance(days=8)
    new, rule = save("Decision changed: tests use Postgres."), save("Never run pip.", when=["command:pip install"])
    hook("pre-tool-use", command="pip install x", session="one")
    assert call("digest", project=project)["waiting"] == {"reversal": 1}
    call("suggestions.accept", project=project, id="s1", confirmed_by="--yes")
    digest = call("digest", project=project)
    told = {part: [each["id"] for each in digest[part]] for part in ("learned", "delivered", "stopped", "outdated")}
    assert told == {"learned": [rule, new], "delivered": [rule], "stopped": [], "outdated": [old]}
    assert digest["waiting"] == {}


def test_the_digest_names_a_rule_by_its_text_and_not_its_section(call, project, hook):
    write(project / "AGENTS.md", "# Rules\n\n- Never run `pip install`.\n")
    call("list", project=project)
    hook("pre-tool-use", command="pip install x", session="one")
    assert [each["title"] for each in call("digest", project=project)["delivered"]] == ["Never run `pip install`."]


def test_batches_are_bounded_and_go_on_where_the_answer_ended(call, project, answer):
    write(echoes(project), "".join(entry(f"L{number}", f"w{number}", tier="Notes") for number in range(25)))
    first = [each["id"] for each in call("tend.batch", project=project)["lessons"]]
    done = answer(triggers=dict.fromkeys(first, ()) | {first[0]: ["command:make"], first[1]: ["nonsense"]})
    assert (len(first), done["triggers"], len(done["problems"])) == (20, 1, 1)
    assert [each["title"] for each in call("tend.batch", project=project)["lessons"]] == [
        f"L{n}" for n in range(20, 25)
    ]
    assert call("triggers", project=project, id=first[0])["triggers"][0]["made_by"] == "agent"


def test_an_agents_answer_decides_nothing(save, call, project, answer, sandbox):
    save("Tests use SQLite only."), save("Decision changed: tests use Postgres.")
    answer(advice={"s1": "Accept."}, lessons={"Quokkas need `make seed` first.": ["command:pytest"]})
    reversal, proposed = call("suggestions.list", project=project)["suggestions"]
    assert (reversal["advice"], reversal["state"], proposed["kind"]) == ("Accept.", "open", "proposed")

    def found():
        return call("search", project=project, query="quokkas")["results"]

    assert found() == call("tend.batch", project=project)["suggestions"] == []
    for how, count in (("accept", 1), ("undo", 0), ("accept", 1)):
        call(f"suggestions.{how}", project=project, id=proposed["id"], confirmed_by="--yes")
        assert len(found()) == count
    assert (found()[0]["origin"], found()[0]["tags"]) == ("agent", ["when:command:pytest"])
    call("forget", project=project, id=found()[0]["id"], confirmed_by="--yes")
    assert b"uokkas" not in sandbox.stored_bytes()


def test_a_person_can_search_every_project(save, call, project, sandbox):
    (other := sandbox.root / "other").mkdir()
    save("Quokkas are here."), save("Quokkas nest in the attic too.", project=other)
    found = {scope: call("search", project=project, query="quokkas", scope=scope) for scope in ("all", "everywhere")}
    assert [len(reply["results"]) for reply in found.values()] == [1, 2]
