"""Text that is forgotten or made private leaves the server and every store, and does not come back."""

import pytest

from tests.support.sandbox import entry
from tests.support.team import NAME, settle

WORD = "zanzibar"
PLAIN = entry("Plan", f"Public part.\n\nThe buyer is {WORD}.")
WRAPPED = entry("Plan", f"Public part.\n\n<private>\nThe buyer is {WORD}.\n</private>")
HIDDEN = f"<private>\n{PLAIN}</private>\n"


def assert_gone(database, *machines):
    assert WORD not in database.dump()
    assert [each.project for each in machines if WORD.encode() in each.box.stored_bytes()] == []


def forget(machine):
    machine.call("forget", id=machine.id("Plan"), confirmed_by="--yes")


@pytest.mark.parametrize("who", [0, 1])
def test_forgetting_withdraws_the_text_and_the_reason_of_its_verdict(machine, database, who):
    machines = a, b, c = machine("dev-a", PLAIN), machine("dev-b"), machine("dev-c")
    machines[who].judge(machines[who].id("Plan"), "verified", reason="quotes-the-text")
    settle(*machines)
    assert WORD.encode() in c.box.stored_bytes()
    forget(machines[who])
    settle(*machines)
    for each in machines:
        each.call("team.repair")
    assert b.texts() == c.texts() == []
    assert_gone(database, machines[who], b, c)
    assert "quotes-the-text" not in database.dump()
    # Its author's own file is their own.
    assert len(a.texts()) == who


@pytest.mark.parametrize("hide", [forget, lambda each: each.write(WRAPPED), lambda each: each.write(HIDDEN)])
def test_text_that_is_hidden_before_it_is_sent_never_leaves(machine, database, hide):
    a = machine("dev-a")
    a.write(PLAIN)
    hide(a)
    assert_gone(database, a)
    assert a.sync()["projects"][0]["pending"] == 0
    assert_gone(database, a)


def test_text_that_was_forgotten_before_joining_is_not_pulled(machine, database):
    machine("dev-a", PLAIN)
    b = machine("dev-b", PLAIN, enable=False)
    forget(b)
    b.call("team.enable", name=NAME)
    assert_gone(database, b)


@pytest.mark.parametrize(("text", "left"), [(WRAPPED, ["Public part."]), (HIDDEN, [])], ids=["part", "whole"])
@pytest.mark.parametrize("who", [0, 1])
def test_text_that_becomes_private_is_withdrawn_and_can_be_shared_again(machine, database, text, left, who):
    machines = machine("dev-a", PLAIN), machine("dev-b", PLAIN), machine("dev-c")
    hider, c = machines[who], machines[2]
    hider.write(text)
    settle(*machines)
    for each in machines:
        each.call("team.repair")
    assert hider.texts() == c.texts() == left
    assert_gone(database, hider, c)
    hider.write(PLAIN)
    settle(*machines)
    assert c.texts() == hider.texts() == [f"Public part.\n\nThe buyer is {WORD}."]


@pytest.mark.parametrize("order", [list, reversed])
@pytest.mark.parametrize("rival", ["edit", "verify"])
def test_a_teammates_copy_does_not_bring_private_text_back(machine, database, order, rival):
    a, b, c = machine("dev-a", PLAIN), machine("dev-b", PLAIN), machine("dev-c")
    a.write(WRAPPED)
    if rival == "edit":
        b.write(PLAIN.replace("Public", "Open"))
    else:
        b.judge(b.id("Plan"), "verified")
    settle(*order([a, b, c]))
    assert a.texts() == b.texts() == c.texts() == ["Public part."]
    assert_gone(database, a, c)


def test_a_kept_version_goes_when_its_text_becomes_private(machine, database):
    base = entry("Plan", "Base.")
    a, b = machine("dev-a", base), machine("dev-b", base)
    a.write(PLAIN)
    b.write(entry("Plan", "The winner."))
    settle(a, b)
    assert WORD in b.lost()[0].content
    a.write(WRAPPED)
    assert WORD.encode() not in a.box.stored_bytes()
    settle(a, b)
    assert_gone(database, a, b)


def test_a_kept_version_goes_when_its_text_is_forgotten_elsewhere(machine, database):
    base = entry("Plan", "Base.")
    a, b = machine("dev-a", base), machine("dev-b", base)
    a.write(PLAIN)
    b.write(entry("Plan", "The winner."))
    settle(a, b)
    b.write(PLAIN.replace("Plan", "Copy"), role="other")
    b.call("forget", id=b.id("Copy"), confirmed_by="--yes")
    settle(b, a)
    assert a.texts() == b.texts() == ["The winner."]
    assert_gone(database, a, b)
