"""What is personal, and what only shares a body with another entry, across a real server."""

import pytest

from echokeep.sources.claude.layout import folder_pattern
from tests.support.sandbox import entry, write
from tests.support.team import settle

RULE, REMARK, AGREED = "Retry a failed upload once.", "My quokka remark.", "Agreed by the team."


def remember(machine, body):
    folder = machine.box.home.claude_dir / "projects" / folder_pattern(str(machine.project)) / "memory"
    write(folder / "retry.md", f"---\nname: Retry\n---\n\n{body}\n")
    machine.app.catch_up()


@pytest.mark.parametrize("sent_before", [False, True])
@pytest.mark.parametrize("removed_first", [False, True])
def test_a_line_added_in_personal_memory_stays_on_the_machine(machine, database, sent_before, removed_first):
    # The same role, title and source, so that the memory is taken for the entry that has moved.
    a, b = machine("dev-a"), machine("dev-b")
    a.write(f"## Inscribed — Retry\n\n**Source**: `claude:retry.md`\n\n{RULE}\n", role="claude")
    moved = a.id("Retry")
    if sent_before:
        settle(a, b)
    steps = [lambda: a.write(entry("Other"), role="claude"), lambda: remember(a, RULE)]
    for step in steps if removed_first else reversed(steps):
        step()
    remember(a, f"{RULE}\n{REMARK}")
    assert REMARK in a.show(moved)["content"]
    a.judge(moved, "verified", reason=REMARK)
    settle(a, b)
    a.call("team.repair")
    assert "quokka" not in database.dump()
    assert b.texts() == ["About Other.", *[RULE] * sent_before]
    assert REMARK in a.show(moved)["content"]


def test_a_text_that_stands_only_in_personal_memory_is_saved_for_the_team(machine):
    a, b = machine("dev-a"), machine("dev-b")
    remember(a, RULE)
    assert a.call("save", title="Retry", content=RULE)["status"] == "saved"
    settle(a, b)
    assert b.texts() == [RULE]


@pytest.mark.parametrize("kind", ["rejected", "forgotten"])
def test_teammates_keep_the_entry_that_only_shares_the_body(machine, database, kind):
    a, b = machine("dev-a", entry("Use tabs", AGREED), entry("Ship on Friday", AGREED)), machine("dev-b")
    settle(a, b)
    tabs = a.id("Use tabs")
    a.judge(tabs, "rejected", reason="the quokka says no")
    settle(a, b)
    if kind == "forgotten":
        a.call("forget", id=tabs, confirmed_by="--yes")
        settle(a, b)
        assert "quokka" not in database.dump()
        assert b"quokka" not in a.box.stored_bytes() + b.box.stored_bytes()
    assert [[e["title"] for e in each.entries()] for each in (a, b)] == [["Ship on Friday"]] * 2
