import pytest

from echokeep.memory.ingest import ingest
from echokeep.model.entries import Draft, Place
from echokeep.model.propose import propose
from tests.support.sandbox import echoes, entry, write

CODE = {
    "auth.py": 'def refresh_token(session):\n    """Swap an expired token."""\n    return session.new()\n',
    "web.py": "from auth import refresh_token\ndef handle(request):\n    refresh_token(request.session)\n",
}


def test_an_answer_draws_on_memories_bugs_and_code(app, crawl, call, project):
    write(echoes(project), entry("Token refresh", "Refresh the token under a lock.") + entry("Fonts", "Use a serif."))
    crawl(CODE)
    bug = propose(Draft("Two tabs refresh the token at once", "A race."), entry_bytes=1000)
    with app.store.write() as db:
        ingest(app, db, Place(db.value("SELECT id FROM projects"), "bug:1", "beetl"), [bug])
    reply = call("ask", project=project, question="Where is the token refreshed?")
    memory, session, code = reply["passages"]
    assert (memory["source"], session["source"], code["ref"]) == ("memory", "bug", "auth.py:1")
    assert call("show", project=project, id=memory["ref"])["title"] == "Token refresh"
    assert "Called by handle (web.py:3)" in code["text"]
    assert all(f"[{passage['ref']}]" in reply["answer"] for passage in reply["passages"])
    assert "Imported by web.py:1" in call("ask", project=project, question="what uses auth.py?")["answer"]
    for question in ("How do penguins migrate?", "*", "the"):
        nothing = call("ask", project=project, question=question)
        assert [p for p in nothing["passages"] if p["source"] == "code"] == []
    assert call("ask", project=project, question="penguin migration")["answer"].startswith("Nothing relevant")


@pytest.mark.parametrize("tokens", [100, 333, 1500])
def test_the_budget_holds_in_bytes(call, project, tokens):
    write(echoes(project), "".join(entry(f"Cache {n}", f"cache {n} " + "żółć 日本語 " * 400) for n in range(6)))
    reply = call("ask", project=project, question="cache", tokens=tokens)
    assert tokens * 2 < len(reply["answer"].encode()) <= tokens * 4
    assert len(reply["passages"]) + reply["left_out"] == 6
    assert "not been crawled" in reply["notices"][0]
