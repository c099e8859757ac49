import pytest

from tests.support.sandbox import write
from watchers.rescan import rescan


def record(title, status="Accepted"):
    return f"# {title}\n\n## Status\n\n{status}\n\n## Decision\n\n{title} it is. Redis was replaced by 3 queues.\n"


@pytest.fixture
def listed(app, call, project):
    def listed():
        entries = call("list", project=project)["entries"]
        assert rescan(app, dry_run=True) == []
        return {e["title"]: e for e in entries}

    return listed


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (record("SQLite", "Superseded by [2. Postgres](0002-postgres.md)"), record("Postgres")),
        (record("SQLite", "**Superseded by:** ADR-0002"), record("Postgres")),
        ("---\nstatus: superseded by ADR-2\n---\n# SQLite\n\nOne file.\n", record("Postgres")),
        ("---\nsuperseded_by: 0002-postgres.md\n---\n# SQLite\n\nOne file.\n", record("Postgres")),
        (record("SQLite"), record("Postgres", "Accepted\n\nSupersedes [1. SQLite](./0001-sqlite.md)")),
    ],
)
def test_superseded_by_is_a_link_for_as_long_as_a_record_says_so(call, project, listed, old, new):
    first = write(project / "docs/adr/0001-sqlite.md", old)
    listed()
    second = write(project / "docs/adr/0002-postgres.md", new)
    write(project / "docs/adr/0003-queues.md", record("Queues"))
    assert set(listed()) == {"Postgres", "Queues"}
    [link] = call("show", project=project, id=listed()["Postgres"]["id"])["links"]
    assert (link["kind"], link["direction"], link["title"]) == ("supersedes", "out", "SQLite")
    write(first, record("SQLite"))
    write(second, record("Postgres"))
    assert (listed()["SQLite"]["id"], listed()["SQLite"]["layer"]) == (link["id"], "semantic")


def test_a_rejected_record_is_archival_and_an_index_is_no_record(project, listed):
    write(project / "services/api/docs/decisions/1-a.md", record("Kafka", "Rejected"))
    write(project / "docs/adr/README.md", record("Index"))
    write(project / "docs/adr/0000-template.md", record("Template"))
    assert {title: e["layer"] for title, e in listed().items()} == {"Kafka": "archival"}


def test_a_setting_adds_markdown(sandbox, project):
    sandbox.configure(decisions={"globs": ["**/*.md"]})
    write(project / "specs/a/retry.md", "# Retries\n\n- Three tries.\n- Then give up.\n")
    write(project / "AGENTS.md", "- A rule.\n")
    sandbox.run("project", "add")
    found = sorted((e["kind"], e["line"]) for e in sandbox.json("list")["entries"])
    assert found == [("decision", 3), ("decision", 4), ("instructions", 1)]
