"""How far an entry may go follows the source whose file holds its text."""

from dataclasses import replace

import pytest

from echokeep.memory import projects
from echokeep.memory.ingest import ingest
from echokeep.memory.source import Source
from echokeep.model.entries import Draft, Place
from echokeep.model.propose import propose

RULE = Draft("Retry once", "Retry a failed upload once.", "reviewer", date="2026-06-01")


@pytest.fixture
def holds(app, call, project):
    app.extensions = replace(app.extensions, sources=[*app.extensions.sources, Source("new")])

    def holds(kind, *drafts):
        """Make these the entries of a place, and return the id and reach of each entry."""
        with app.store.write() as db:
            place = Place(projects.require(app, project).id, f"/{kind}", kind)
            ingest(app, db, place, [propose(draft, entry_bytes=1000) for draft in drafts])
            return db.rows("SELECT id, kind, shareable, injectable FROM entries")

    return holds


@pytest.mark.parametrize("kind", ["new", "undeclared"])
def test_a_source_is_private_and_silent_unless_it_says_otherwise(holds, call, project, kind):
    assert [row[1:] for row in holds(kind, RULE)] == [(kind, False, False)]
    assert call("search", project=project, query="retry upload")["results"]
    assert call("context", project=project, query="retry upload")["entries"] == []


@pytest.mark.parametrize("moved", [RULE, replace(RULE, content=RULE.content + " My own remark.")])
def test_an_entry_that_moves_to_a_personal_file_and_back_takes_its_reach_from_each(holds, moved):
    [(entry_id, *reach)] = holds("echo", RULE)
    assert reach == ["echo", True, True]
    holds("echo")
    assert holds("claude", moved) == [(entry_id, "claude", False, True)]
    holds("claude")
    assert holds("echo", RULE) == [(entry_id, "echo", True, True)]


def test_a_text_in_two_files_is_shareable_only_while_the_shared_one_holds_it(holds):
    holds("claude", RULE)
    assert [row[1:3] for row in holds("echo", RULE)] == [("echo", True)]
    assert [row[1:3] for row in holds("echo")] == [("claude", False)]
