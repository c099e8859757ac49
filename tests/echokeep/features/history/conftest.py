from datetime import timedelta

import pytest

from tests.support.transcripts import Transcript


@pytest.fixture
def session(sandbox, clock):
    def session(days_ago=1, **where):
        return Transcript(sandbox, clock() - timedelta(days=days_ago), **where)

    return session


@pytest.fixture
def history(call, project):
    """Calls a history operation in the project, where history is on."""
    call("history.on", project=project)
    return lambda name, **arguments: call(f"history.{name}", project=project, **arguments)


@pytest.fixture
def kept(history):
    """Every event of a session, by default the latest, as the words that describe it."""

    def kept(name=None):
        events = history("show", session=name or history("list")["sessions"][0]["session"])["events"]
        return [tuple(filter(None, (e["speaker"], e["text"], e["outcome"], e["error"]))) for e in events]

    return kept


@pytest.fixture
def found(history):
    return lambda query="", **filters: [hit["snippet"] for hit in history("search", query=query, **filters)["results"]]
