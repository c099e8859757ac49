"""A program written against a release keeps working."""

import pytest

from bench.postgres import OWNER
from scripts.release import interface, tour
from tests.support.sandbox import REPOSITORY
from tests.support.team import cluster  # noqa: F401


def test_the_released_interface_is_a_subset_of_todays(recording, today):
    with today.daemon():
        tour.take(today)
    offered = today.seen | interface.commands(REPOSITORY) | interface.documented(REPOSITORY)
    assert interface.broken(interface.loads((recording / "interface.txt").read_text()), offered) == []


def test_the_team_commands_keep_their_keys(recording, new_machine, cluster):  # noqa: F811
    machine, teammate = new_machine("a"), new_machine("b")
    for each in (machine, teammate):
        each.run("project add")
    cluster.start()
    database = cluster.create_database()
    tour.share(machine, teammate, url=cluster.url(database, OWNER), teammate_url=cluster.url(database, "dev-b"))
    released = interface.loads((recording / "team_interface.txt").read_text())
    assert interface.broken(released, teammate.seen | machine.seen) == []


def test_a_config_with_every_released_setting_is_accepted(recording, today):
    settings = (recording / "settings.toml").read_text()
    today.write("home/config.toml", settings)
    today.run("project list")
    today.write("home/config.toml", settings.replace("lease_seconds", "dropped_seconds"))
    assert today.run("project list", code=1)["error"]["code"] == "CONFIG_INVALID"


@pytest.mark.parametrize(
    ("reply", "faults"),
    [
        ({"rows": [{"id": 1, "note": "now set", "new": 2}]}, []),
        ({"rows": [{"id": 1}]}, ["list lost rows[].note"]),
        ({"rows": [{"id": "1", "note": None}]}, ["list lost rows[].id:number"]),
    ],
)
def test_a_key_may_come_but_not_go_or_change_its_type(reply, faults):
    released = interface.dumps({"list": set(interface.shape({"rows": [{"id": 1, "note": None}]}))})
    assert interface.broken(interface.loads(released), {"list": set(interface.shape(reply))}) == faults


def test_a_lost_subject_a_lost_choice_and_a_new_requirement_are_breaks():
    def tool(choices, required):
        return interface.tool({"properties": {"scope": {"type": "string", "enum": choices}}, "required": required})

    loose, strict = {"find": tool(["all", "global"], [])}, {"find": tool(["all"], ["scope"])}
    assert interface.broken(loose, strict) == ["find lost scope=global", "find now requires=scope"]
    assert interface.broken(strict, loose) == []
    assert interface.broken(loose, {}) == ["find is gone"]
