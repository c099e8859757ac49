import pytest

from echokeep.base.errors import EchokeepError
from echokeep.store import audit
from tests.support.sandbox import echoes, entry, write


@pytest.fixture
def ids(call, project, sandbox):
    write(
        echoes(project),
        entry("Monday", date="2026-06-01")
        + entry("Sunday", date="2026-05-31", tier="Etched")
        + entry("Old", date="2025-01-01", tier="Traced"),
    )
    write(sandbox.home.global_echoes / "MEMORY.md", entry("Everywhere"))
    return {item["title"]: item["id"] for item in call("list", project=project, scope="all")["entries"]}


def test_stats_count_layers_tiers_weeks_and_use(call, project, ids):
    call("gc")
    call("show", project=project, id=ids["Sunday"])
    stats = call("stats", project=project, weeks=2)
    assert stats["by_layer"] == {"working": 0, "episodic": 1, "semantic": 1, "archival": 1}
    assert stats["by_tier"] == {"etched": 1, "notes": 0, "inscribed": 1, "observations": 0, "traced": 1}
    assert (stats["entries"], stats["never_used"], stats["never_used_share"], stats["accesses"]) == (3, 2, 0.6667, 1)
    assert stats["activity"] == [
        {"week": "2026-05-25", "written": 1, "last_used": 0},
        {"week": "2026-06-01", "written": 1, "last_used": 1},
    ]


def test_stats_keep_to_their_scope(call, project, sandbox, ids):
    other = write(echoes(sandbox.root / "other"), entry("Elsewhere")).parents[3]
    call("project.add", paths=[other])
    counts = [call("stats", project=project, scope=scope)["entries"] for scope in ("project", "global", "all")]
    assert counts == [3, 1, 4]


def test_stats_of_an_empty_project(call, project):
    stats = call("stats", project=project)
    assert (stats["entries"], stats["never_used_share"], len(stats["activity"])) == (0, 0, 12)


def test_audit_shows_the_newest_events_and_says_that_there_are_more(call, project, ids):
    call("gc")
    assert [event["action"] for event in call("audit", project=project)["events"]] == ["created"] * 3 + ["layer"]
    newest = call("audit", project=project, limit=1)
    assert ([event["id"] for event in newest["events"]], newest["more"]) == ([ids["Old"]], True)
    assert len(call("audit", project=project, scope="all")["events"]) == 5


def test_audit_of_one_entry_is_no_access(call, project, ids):
    call("gc")
    trail = call("audit", project=project, id=ids["Old"][:6].upper())
    assert [(event["action"], event["new"]) for event in trail["events"]] == [
        ("created", "active"),
        ("layer", "archival"),
    ]
    assert call("stats", project=project)["accesses"] == 0


def test_audit_outlives_its_entry_but_keeps_to_the_scope(app, call, project):
    with app.store.write() as db:
        changes = [audit.Change(1, "abcdef012345", "forgotten"), audit.Change(99, "0123456789ab", "forgotten")]
        audit.record(db, changes, at=app.timestamp())
    assert [event["action"] for event in call("audit", project=project, id="abcd")["events"]] == ["forgotten"]
    with pytest.raises(EchokeepError) as raised:
        call("audit", project=project, id="0123456789ab")
    assert raised.value.code == "ENTRY_UNKNOWN"
