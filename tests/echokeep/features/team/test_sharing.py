"""Entries, verdicts and links reach the others, once."""

import pytest

from echokeep.base.errors import EchokeepError
from echokeep.memory import projects
from echokeep.memory.ingest import ingest
from echokeep.model.entries import Draft, Place
from echokeep.model.propose import propose
from tests.support.sandbox import commit_all, echoes, entry, git
from tests.support.team import NAME, settle

POOL = entry("Pool size", "Size the pool from the worker count.")
SAME = ("title", "content", "tier", "role", "date", "source", "origin", "category", "tags", "confidence")


def test_a_pulled_entry_is_searchable_with_its_author_and_stays_out_of_the_checkout(machine):
    a, b = machine("dev-a"), machine("dev-b")
    a.call("save", title="Größe ‘x’; DROP TABLE %s", content="Pools \\ follow 🐘.", tags=["db"], origin="human")
    settle(a, b)
    (found,) = b.call("search", query="pools")["results"]
    assert (found["author"], found["origin"], found["path"], found["kind"]) == ("dev-a", "human", "team:app", "team")
    assert [found[key] for key in SAME] == [a.entries()[0][key] for key in SAME]
    assert [path.name for path in b.project.iterdir()] == [".git"]


@pytest.mark.parametrize("text", [POOL, "## Undated\n- **layer**: etched\n- **tags**: a, b\n\nBody.\n", POOL * 2])
@pytest.mark.parametrize("first", ["git", "postgres"])
def test_the_same_entry_through_git_and_postgres_is_one_entry(machine, database, text, first):
    a = machine("dev-a", text)
    before = database.dump()
    b = machine("dev-b", *[text] * (first == "git"))
    ids = {found["id"] for found in b.entries()}
    b.write(text)
    settle(b, a)
    assert {found["id"] for found in b.entries()} == ids
    assert b.texts() == a.texts() != []
    assert database.dump() == before


def test_a_clone_of_an_old_commit_gets_the_newer_text_and_brings_no_old_one_back(machine):
    a = machine("dev-a", POOL, entry("Old name", "Kept body."))
    a.write(entry("Pool size", "Newer."), entry("New name", "Kept body."))
    a.sync()
    b = machine("dev-b", POOL, entry("Old name", "Kept body."))
    settle(a, b)
    for each in (a, b):
        assert sorted((e["title"], e["content"]) for e in each.entries()) == [
            ("New name", "Kept body."),
            ("Pool size", "Newer."),
        ]
        assert each.lost() == []


def test_an_edit_keeps_the_id_and_counters_stay_local(machine):
    a, b = machine("dev-a", POOL), machine("dev-b")
    theirs = b.id("Pool size")
    b.call("show", id=theirs)
    a.write(entry("Pool size", "Twice the workers.", tier="Etched"))
    settle(a, b)
    shown = b.show(theirs)
    assert (shown["content"], shown["tier"], shown["access_count"]) == ("Twice the workers.", "etched", 1)
    assert a.entries()[0]["access_count"] == 0
    assert b.lost() == []


def test_switching_branches_removes_nothing_for_the_others(machine, database):
    a, b = machine("dev-a", POOL), machine("dev-b")
    commit_all(a.project)
    git(a.project, "checkout", "-q", "-b", "feature")
    a.write(entry("Pool size", "Edited on the branch."), entry("Only here", "Added on the branch."))
    commit_all(a.project)
    settle(a, b)
    before = database.dump()
    with_the_kept_one = ["Added on the branch.", "Size the pool from the worker count."]
    for branch, own in (("main", with_the_kept_one), ("feature", b.texts())):
        git(a.project, "checkout", "-q", branch)
        settle(a, b)
        assert b.texts() == ["Added on the branch.", "Edited on the branch."]
        assert a.texts() == own
        assert database.dump() == before


def test_taking_an_edit_back_on_its_branch_reaches_the_others(machine):
    a, b = machine("dev-a", POOL), machine("dev-b")
    for text in (entry("Pool size", "A mistake."), POOL):
        a.write(text)
        settle(a, b)
    assert b.texts() == ["Size the pool from the worker count."]


def test_an_entry_that_left_before_it_was_sent_is_shared_only_when_it_returns(machine):
    a, b = machine("dev-a"), machine("dev-b")
    a.write(POOL)
    a.write("")
    settle(a, b)
    assert b.texts() == []
    a.write(POOL)
    settle(a, b)
    assert b.texts() == a.texts() != []


def test_verdicts_and_their_undoing_are_shared(machine):
    a, b = machine("dev-a", POOL), machine("dev-b")
    mine, theirs = a.id("Pool size"), b.id("Pool size")
    b.judge(theirs, "verified")
    settle(b, a)
    assert a.show(mine)["verified_by"] == "dev-b"
    a.judge(mine, "rejected")
    settle(a, b)
    assert b.show(theirs)["state"] == "rejected"
    b.call("verdict.undo", id=theirs, confirmed_by="--yes")
    settle(b, a)
    assert (a.show(mine)["state"], a.show(mine)["verified"]) == ("active", False)


def test_a_link_arrives_even_before_its_entries_and_can_be_removed(machine):
    a = machine("dev-a", entry("Old"), entry("New"))
    ends = {"source": a.id("New"), "target": a.id("Old"), "kind": "supersedes"}
    a.call("link", **ends)
    a.sync()
    a.write(entry("Old", "Edited after the link."), entry("New"))
    a.sync()
    b = machine("dev-b", enable=False)
    b.app.settings = b.app.settings.model_copy(update={"team": b.app.settings.team.model_copy(update={"batch": 1})})
    b.call("team.enable", name=NAME)
    assert b.texts() == ["About New."]
    a.call("link", **ends, remove=True)
    settle(a, b)
    assert b.texts() == ["About New.", "Edited after the link."]


def test_superseding_by_an_id_that_only_one_machine_knows(machine):
    a, b = machine("dev-a", POOL), machine("dev-b")
    a.call("save", title="Better", content="Measure it.", supersedes=a.id("Pool size"))
    settle(a, b)
    assert a.texts() == b.texts() == ["Measure it."]


def test_disable_drops_the_teammates_entries_and_enable_catches_up(machine, database):
    a, b = machine("dev-a", POOL), machine("dev-b", entry("Mine", "First."))
    b.call("team.disable")
    b.write(entry("Mine", "Second."))
    b.job()
    assert b.texts() == ["Second."]
    assert "Second." not in database.dump()
    with pytest.raises(EchokeepError, match="not shared"):
        b.call("team.sync", project=b.project)
    b.call("team.enable")
    settle(a, b)
    assert a.texts() == b.texts() == ["Second.", "Size the pool from the worker count."]
    assert a.lost() == []


def test_a_project_is_known_by_its_remote_however_that_is_spelled(machine):
    owner, b = machine("owner", POOL, enable=False), machine("dev-b", enable=False)
    with pytest.raises(EchokeepError, match="no git remote"):
        owner.call("team.enable")
    git(owner.project, "remote", "add", "origin", "git@example.invalid:Acme/Shop.git")
    git(b.project, "remote", "add", "origin", "https://token@example.invalid/acme/shop/")
    owner.call("team.enable")
    assert owner.call("team.grant", role="dev-b") == {"name": "example.invalid/acme/shop", "roles": ["dev-b"]}
    assert b.call("team.enable")["pulled"] == 1
    with pytest.raises(EchokeepError, match="is shared as"):
        b.call("team.enable", name=NAME)


def test_what_is_secret_personal_or_not_shared_never_reaches_the_server(machine, database):
    secret = "ghp_" + "k3" * 18
    a = machine("dev-a", entry("Deploy", f"Use {secret} here. <private>salary</private>"), entry("Other"))
    other = a.box.root / "unshared"
    echoes(other).parent.mkdir(parents=True)
    echoes(other).write_text(entry("Elsewhere", "unshared-project"))
    projects.add(a.app, other)
    with a.app.store.write() as db:
        for kind in ("session", "prompt", "claude", "code"):
            draft = propose(Draft(kind, f"personal-{kind}"), entry_bytes=1000)
            ingest(a.app, db, Place(projects.require(a.app, a.project).id, f"{kind}:x", kind), [draft])
    a.judge(a.id("prompt"), "verified", reason="personal-reason")
    a.judge(a.id("Other"), "deprecated", reason=f"leaks {secret}")
    a.call("link", source=a.id("Deploy"), target=a.id("session"), kind="supports")
    a.app.catch_up()
    a.sync()
    a.call("team.repair")
    dump = database.dump()
    assert "Use [REDACTED] here." in dump
    assert "leaks [REDACTED]" in dump
    for text in (secret, "salary", "unshared", "personal", "supports", str(a.project)):
        assert text not in dump


def test_a_project_that_is_not_shared_makes_no_outbox_rows(app, call, project):
    saved = call("save", project=project, content="Local only.")
    call("verdict.give", project=project, id=saved["id"], kind="verified", confirmed_by="--yes")
    call("forget", project=project, id=saved["id"], confirmed_by="--yes")
    with app.store.read() as db:
        assert db.value("SELECT count(*) FROM team_outbox") == 0
    assert call("job.run", name="team_sync")["changed"] == 0


def test_what_is_pulled_passes_propose_and_a_malformed_record_holds_nothing_up(machine, database):
    a = machine("dev-a", POOL)
    secret = "ghp_" + "k3" * 18
    database.sql(f"""UPDATE echokeep.records SET body = jsonb_set(body, '{{text,content}}', '"Use {secret}"')""")
    database.sql(
        "INSERT INTO echokeep.records (project, kind, key, body) SELECT id, 'entry', 'x', '[]' FROM echokeep.projects"
    )
    a.write(POOL, entry("Later"))
    a.sync()
    b = machine("dev-b")
    assert b.texts() == ["About Later.", "Use [REDACTED]"]
    assert secret.encode() not in b.box.stored_bytes()
