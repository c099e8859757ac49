import pytest

from echokeep.base.errors import EchokeepError
from tests.support.sandbox import append, echoes, entry, write

WRONG = "Always retry a payment that timed out."


@pytest.fixture
def ids(call, project):
    write(echoes(project), entry("Retry", WRONG) + entry("Careful", "Never retry a payment that timed out."))
    return [e["id"] for e in call("list", project=project)["entries"]]


@pytest.fixture
def give(call, project):
    return lambda entry_id, kind: call(
        "verdict.give", project=project, id=entry_id, kind=kind, reason="it charges twice", confirmed_by="--yes"
    )


@pytest.fixture
def recalled(call, project):
    """The titles that search, context or either hook gives out."""

    def recalled():
        found = call("search", project=project, query="retry payment", archived=True, record=False)["results"]
        texts = [call("context", project=project, query=query)["text"] for query in ("", "retry payment")]
        texts.append(call("hook.event", event="session-start", project=project, session="")["context"])
        texts.append(
            call("hook.event", event="user-prompt-submit", project=project, session="", prompt="retry payment")[
                "context"
            ]
        )
        assert all((WRONG in text) == any(WRONG in e["content"] for e in found) for text in texts)
        return sorted(e["title"] for e in found)

    return recalled


@pytest.mark.parametrize("kind", ["rejected", "deprecated", "forgotten"])
def test_what_a_person_ruled_out_never_comes_back(call, project, ids, give, recalled, kind):
    assert recalled() == ["Careful", "Retry"]
    call("forget", project=project, id=ids[0], confirmed_by="--yes") if kind == "forgotten" else give(ids[0], kind)
    assert recalled() == ["Careful"]
    text = echoes(project).read_text()
    echoes(project).unlink()
    assert recalled() == []
    write(echoes(project), text)
    write(echoes(project, "other"), entry("Under another name", WRONG, date="2026-05-05"))
    assert recalled() == ["Careful"]
    again = call("save", project=project, content=WRONG)
    assert again["status"] == kind
    assert kind == "forgotten" or again["reason"] == "it charges twice"
    assert not echoes(project, "saved").exists()


def test_undo_brings_an_entry_back_and_the_trail_tells(call, project, ids, give, recalled):
    give(ids[0], "rejected")
    call("verdict.undo", project=project, id=ids[0], confirmed_by="terminal")
    assert recalled() == ["Careful", "Retry"]
    history = call("show", project=project, id=ids[0])["history"]
    assert [(e["new"], e["actor"], e["note"]) for e in history if e["action"] == "verdict"] == [
        ("rejected", "tester", "it charges twice; confirmation skipped with --yes"),
        (None, "tester", "confirmed on a terminal"),
    ]
    with pytest.raises(EchokeepError, match="no verdict"):
        call("verdict.undo", project=project, id=ids[0], confirmed_by="terminal")


@pytest.mark.parametrize(("old", "new"), [("Always", "Sometimes"), ("— Retry", "— Do not retry")])
def test_an_edit_clears_verified_and_the_old_text_restores_it(call, project, ids, give, old, new):
    def verified():
        shown = call("show", project=project, id=ids[0])
        return shown["verified"], shown["verified_by"], shown["author"], shown["layer"]

    give(ids[0], "verified")
    assert verified() == (True, "tester", None, "semantic")
    text = echoes(project).read_text()
    write(echoes(project), text.replace(old, new))
    assert verified() == (False, None, None, "episodic")
    write(echoes(project), text)
    assert verified() == (True, "tester", None, "semantic")


def test_the_bonus_outranks_a_twin_and_rescues_nothing(call, project, ids, give):
    def found(query):
        return [r["id"] for r in call("search", project=project, query=query, record=False)["results"]]

    last = found("retry payment")[-1]
    give(last, "verified")
    assert found("retry payment")[0] == last
    assert found("which tulips bloom earliest after payment for a cold garden") == []


def test_forget_erases_the_bytes_and_names_what_still_holds_them(model, app, sandbox, call, project, ids):
    append(echoes(project), entry("Address of quokkazebra", "They live in Wombatstreet."))
    call("run.once", paths=[])
    call("backup")
    secret = call("search", project=project, query="wombatstreet")["results"][0]["id"]
    with app.store.read() as db:
        vector = db.value("SELECT vector FROM vectors JOIN entries e ON pk = entry WHERE e.id = ?", (secret,))
    reply = call("forget", project=project, id=secret, confirmed_by="--yes")
    assert (reply["files"], reply["backups"], reply["erased"]) == ([str(echoes(project))], [], True)
    assert reply["purged_backups"]
    write(echoes(project), "\n" + echoes(project).read_text())
    call("run.once", paths=[])
    stored = sandbox.stored_bytes()
    assert vector not in stored
    assert b"wombatstreet" not in stored.lower()
    assert b"quokkazebra" not in stored.lower()


def test_a_contradiction_shows_everywhere_until_a_verdict(call, project, ids, give, clock):
    give(ids[0], "verified")
    clock.advance(seconds=1)
    call("link", project=project, source=ids[1], target=ids[0], kind="contradicts")
    assert not call("link", project=project, source=ids[0], target=ids[1], kind="contradicts")["changed"]
    results = call("search", project=project, query="payment")["results"]
    assert {r["id"]: r["contradicted_by"][0]["id"] for r in results} == {ids[0]: ids[1], ids[1]: ids[0]}
    assert f"Contradicted by {ids[1]}: Careful" in call("context", project=project)["text"]
    assert len(call("conflicts", project=project)["conflicts"]) == 1
    assert [f["message"] for f in call("doctor")["findings"]] == ["1 open contradiction(s)"]
    give(ids[1], "verified")
    assert call("conflicts", project=project)["conflicts"] == call("doctor")["findings"] == []
    assert call("show", project=project, id=ids[0])["warnings"] == []


@pytest.mark.parametrize("kind", ["supports", "elaborates", "related", "supersedes", "contradicts"])
def test_a_link_is_seen_from_both_ends_and_can_be_removed(call, project, ids, kind):
    def links():
        return [[(x["kind"], x["direction"]) for x in call("show", project=project, id=i)["links"]] for i in ids]

    call("link", project=project, source=ids[0], target=ids[1], kind=kind)
    assert links() == [[(kind, "out")], [(kind, "in")]]
    call("link", project=project, source=ids[0], target=ids[1], kind=kind, remove=True)
    assert links() == [[], []]
    assert len(call("list", project=project)["entries"]) == 2


@pytest.mark.parametrize("by", ["id", "title"])
def test_a_supersedes_line_holds_for_as_long_as_it_stands(project, ids, recalled, by):
    text = echoes(project).read_text()
    append(
        echoes(project), entry("Keys", "Retry a payment with its key.", supersedes=ids[0] if by == "id" else "retry")
    )
    assert recalled() == ["Careful", "Keys"]
    write(echoes(project), text)
    assert recalled() == ["Careful", "Retry"]


def test_two_entries_cannot_supersede_each_other(call, project, ids, recalled):
    call("link", project=project, source=ids[1], target=ids[0], kind="supersedes")
    with pytest.raises(EchokeepError, match="already supersedes"):
        call("link", project=project, source=ids[0], target=ids[1], kind="supersedes")
    assert recalled() == ["Careful"]


def test_forget_names_the_copy_that_compact_kept(call, project, ids):
    kept = write(echoes(project).parent / "archive/MEMORY-2026-05-01.md.bak", echoes(project).read_text())
    write(kept.with_name("MEMORY-2026-04-01.md.bak"), entry("Something else"))
    assert call("forget", project=project, id=ids[0], confirmed_by="--yes")["files"] == [
        str(echoes(project)),
        str(kept),
    ]
