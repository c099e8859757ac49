"""Changes made at the same time resolve alike on every machine, whichever syncs first."""

import pytest

from tests.support.sandbox import entry
from tests.support.team import settle

either_order = pytest.mark.parametrize("order", [list, reversed])


def version(body):
    return entry("Pool size", body)


@pytest.fixture
def pair(machine):
    """Two checkouts of one entry, and a third machine that has it from the server alone."""
    machines = [machine("dev-a", version("Base.")), machine("dev-b", version("Base.")), machine("dev-c")]
    for each in machines:
        each.entry = each.id("Pool size")
    return machines


def outcome(machines):
    """What they all show."""
    settle(*machines)
    seen = {
        (shown["content"], shown["state"], shown["verified"], *sorted(lost.content for lost in each.lost()))
        for each in machines
        for shown in [each.show(each.entry)]
    }
    assert len(seen) == 1, seen
    return seen.pop()


def test_of_two_edits_the_later_at_the_server_wins_and_the_other_is_kept(pair):
    a, b, c = pair
    a.write(version("By a."))
    b.write(version("By b."))
    assert outcome(pair) == ("By b.", "active", False, "By a.")
    (lost,) = c.lost()
    assert (lost.id, lost.title, lost.author) == (c.entry, "Pool size", "dev-a")
    a.write(version("By b."))  # git brings the winner
    assert outcome(pair) == ("By b.", "active", False, "By a.")


def test_an_edit_of_a_file_that_is_behind_the_team_keeps_the_teams_version(pair):
    a, b, _ = pair
    a.write(version("By a."))
    settle(a, b)
    b.write(version("By b."))
    assert outcome(pair) == ("By b.", "active", False, "By a.")


def test_an_edit_on_top_of_the_teams_version_is_no_conflict(pair):
    a, b, _ = pair
    a.write(version("By a."))
    settle(a, b)
    b.write(version("By a."))
    b.write(version("By a, then b."))
    assert outcome(pair) == ("By a, then b.", "active", False)


@either_order
@pytest.mark.parametrize("verdict", ["rejected", "deprecated", "verified"])
@pytest.mark.parametrize("judge", [1, 2])
def test_a_verdict_beats_an_edit(pair, order, verdict, judge):
    pair[0].write(version("Edited."))
    pair[judge].judge(pair[judge].entry, verdict)
    state = "active" if verdict == "verified" else verdict
    assert outcome(list(order(pair))) == ("Base.", state, verdict == "verified", "Edited.")


@either_order
def test_a_verified_edit_beats_an_unverified_one(pair, order):
    a, b, _ = pair
    a.write(version("By a."))
    a.judge(a.entry, "verified")
    b.write(version("By b."))
    assert outcome(list(order(pair))) == ("By a.", "active", True, "By b.")


@either_order
def test_a_rejection_beats_a_verification(pair, order):
    a, b, _ = pair
    a.judge(a.entry, "rejected")
    b.judge(b.entry, "verified")
    assert outcome(list(order(pair))) == ("Base.", "rejected", False)


@pytest.mark.parametrize("verdict", ["rejected", "verified"])
def test_an_edit_made_knowing_the_verdict_stands(pair, verdict):
    a, b, _ = pair
    b.judge(b.entry, verdict)
    settle(b, a)
    a.write(version("Corrected."))
    assert outcome(pair) == ("Corrected.", "active", False)


@either_order
def test_two_answers_to_one_topic_leave_the_same_one_active(machine, order):
    machines = [machine("dev-a"), machine("dev-b")]
    for number, each in enumerate(machines):
        each.call("save", title=f"Port {number}", content=f"Use port {number}.", topic_key="port")
    first, last = order(machines)
    settle(first, last)
    assert first.texts() == last.texts() == [f"Use port {machines.index(last)}."]


def test_successions_drawn_both_ways_do_not_make_a_loop(machine):
    a, b = machine("dev-a", entry("One"), entry("Two")), machine("dev-b")
    a.call("link", source=a.id("One"), target=a.id("Two"), kind="supersedes")
    b.call("link", source=b.id("Two"), target=b.id("One"), kind="supersedes")
    settle(a, b)
    assert a.texts() == b.texts() == ["About One."]
