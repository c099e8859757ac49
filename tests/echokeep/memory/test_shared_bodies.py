"""Entries that share a body are separate entries, and forgetting one leaves no reason that quotes it."""

import json
import sqlite3

import pytest

from tests.support.sandbox import append, echoes, entry, write

AGREED = "Agreed by the team."
LONG = "See the runbook in the wiki for the whole procedure."
PRIVATE = "The customer lives at Wombatstreet 12 above the bakery."


def active(call, project):
    return {e["title"]: e["id"] for e in call("list", project=project)["entries"]}


def rule_out(call, project, entry_id, kind, reason="wrong"):
    if kind == "forgotten":
        return call("forget", project=project, id=entry_id, confirmed_by="--yes")["ids"]
    return call("verdict.give", project=project, id=entry_id, kind=kind, reason=reason, confirmed_by="--yes")[
        "same_text"
    ]


@pytest.fixture
def other(call, sandbox):
    folder = sandbox.project.with_name("other")
    folder.mkdir()
    call("project.add", paths=[folder])
    return folder


@pytest.mark.parametrize("body", [AGREED, LONG])
@pytest.mark.parametrize("kind", ["rejected", "deprecated", "forgotten"])
def test_only_the_named_entry_goes(call, project, other, kind, body):
    write(echoes(project), entry("Use tabs", body) + entry("Ship on Friday", body))
    write(echoes(other), entry("Use Postgres", body))
    tabs = active(call, project)["Use tabs"]
    assert rule_out(call, project, tabs, kind) == [tabs]
    write(echoes(project, "planner"), entry("use  TABS", body, date="2026-05-05"))
    assert (list(active(call, project)), list(active(call, other))) == (["Ship on Friday"], ["Use Postgres"])
    saves = {title: call("save", project=project, title=title, content=body) for title in ("Use tabs", "Third", None)}
    assert [saved["status"] for saved in saves.values()] == [kind, "saved", kind]
    assert call("save", project=project, title="third", content=body)["id"] == saves["Third"]["id"]


@pytest.mark.parametrize("kind", ["rejected", "forgotten"])
def test_a_stock_phrase_is_not_ruled_out_under_titles_to_come(call, project, kind):
    write(echoes(project), entry("Use tabs", AGREED))
    rule_out(call, project, active(call, project)["Use tabs"], kind)
    append(echoes(project), entry("Ship on Friday", AGREED))
    assert list(active(call, project)) == ["Ship on Friday"]


def test_each_twin_has_its_own_verdict_also_after_an_export(call, project, tmp_path):
    def states():
        shown = [call("show", project=project, id=entry_id) for entry_id in ids.values()]
        return [(e["state"], e["verified"]) for e in shown]

    write(echoes(project), entry("A", AGREED))
    ids = active(call, project)
    rule_out(call, project, ids["A"], "rejected")
    append(echoes(project), entry("B", AGREED) + entry("C", AGREED) + entry("D", AGREED))
    ids |= dict(sorted(active(call, project).items()))
    for title in "BC":
        rule_out(call, project, ids[title], "verified")
    judged = [("rejected", False), ("active", True), ("active", True), ("active", False)]
    assert states() == judged
    call("export", file=tmp_path / "all.jsonl")
    for title in "AB":
        call("verdict.undo", project=project, id=ids[title], confirmed_by="--yes")
    assert states() == [("active", False), ("active", False), *judged[2:]]
    call("import", file=tmp_path / "all.jsonl")
    assert states() == judged


def test_the_preview_lists_all_that_will_be_touched(call, project, other):
    write(echoes(project), entry("Use tabs", AGREED) + entry("Ship on Friday", AGREED))
    write(echoes(other), entry("Use tabs", AGREED))
    tabs, copy = active(call, project)["Use tabs"], active(call, other)["Use tabs"]
    for action, kind, touched in (("rule out", "rejected", [tabs]), ("forget", "forgotten", [tabs, copy])):
        assert [e["id"] for e in call("verdict.preview", project=project, id=tabs, action=action)["entries"]] == touched
        assert sorted(rule_out(call, project, tabs, kind)) == sorted(touched)


@pytest.mark.parametrize("edited", [False, True])
def test_no_reason_outlives_the_text_that_it_quotes(app, call, sandbox, project, tmp_path, edited):
    text = entry("Address", PRIVATE) + entry("Neighbour", "Deliveries go to the shop.") + entry("Third", LONG)
    write(echoes(project), text)
    ids = active(call, project)
    rule_out(call, project, ids["Address"], "rejected", "names Wombatstreet")
    rule_out(call, project, ids["Neighbour"], "rejected", "it is AT wombatstreet 12, above")
    rule_out(call, project, ids["Third"], "deprecated", "the wiki has closed")
    call("verdict.request", project=project, id=ids["Third"], reason=f"compare: {PRIVATE}")
    call("backup")
    call("export", file=tmp_path / "before.jsonl")
    if edited:
        write(echoes(project), text.replace("bakery", "butcher"))
    reply = call("forget", project=project, id=ids["Address"], confirmed_by="--yes")
    assert (reply["backups"], len(reply["purged_backups"])) == ([], 1)
    assert b"wombatstreet" not in sandbox.stored_bytes().lower()
    call("export", file=tmp_path / "after.jsonl")
    lines = [json.loads(line) for line in (tmp_path / "after.jsonl").read_text().splitlines()]
    assert "wombatstreet" not in str(lines).lower()
    assert [line["reason"] for line in lines if line.get("kind") == "deprecated"] == ["the wiki has closed"]
    assert call("show", project=project, id=ids["Neighbour"])["state"] == "rejected"
    with pytest.raises(sqlite3.Error, match="append-only"), app.store.write() as db:
        db.execute("UPDATE audit SET note = NULL")


def test_an_older_export_does_not_bring_the_reason_back(call, sandbox, project, tmp_path):
    write(echoes(project), entry("Address", PRIVATE))
    address = active(call, project)["Address"]
    rule_out(call, project, address, "rejected", PRIVATE)
    call("export", file=tmp_path / "before.jsonl")
    rule_out(call, project, address, "forgotten")
    call("import", file=tmp_path / "before.jsonl")
    assert b"Wombatstreet" not in sandbox.stored_bytes()
