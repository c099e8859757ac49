"""Random edits, verdicts, links, copies through git and repairs, synced in random order."""

import random

import pytest

from tests.support.sandbox import entry
from tests.support.team import MEMBERS, settle

LINKS = "SELECT a.title, b.title FROM links l JOIN texts a ON a.pk = l.source JOIN texts b ON b.pk = l.target"


def memory(machine):
    with machine.app.store.read() as db:
        return (
            sorted(db.rows("SELECT title, content, state, verified_by || '' FROM entries JOIN texts USING (pk)")),
            sorted(db.column("SELECT content FROM team_lost")),
            sorted(db.rows("SELECT hash, kind, person FROM verdicts")),
            sorted(db.rows(LINKS)),
        )


@pytest.mark.parametrize("seed", range(2))
def test_machines_converge_and_stay_converged(machine, database, seed):
    dice = random.Random(seed)
    start = {f"Common {number}": f"Text {number}." for number in range(3)}
    files = {machine(role, *(entry(*pair) for pair in start.items())): dict(start) for role in MEMBERS}
    for step in range(80):
        each = dice.choice(list(files))
        action = dice.choice(["add", "edit", "edit", "copy", "judge", "undo", "link", "sync", "sync", "sync", "repair"])
        with each.app.store.read() as db:
            one, two = dice.sample(db.column("SELECT id FROM entries ORDER BY pk"), 2)
        if action in ("add", "edit"):
            files[each][dice.choice(list(files[each])) if action == "edit" else f"Entry {step}"] = f"Step {step}."
        elif action == "copy":  # git brings a teammate's entry
            title, body = dice.choice(list(dice.choice(list(files.values())).items()))
            files[each].setdefault(title, body)
        elif action == "judge":
            each.judge(one, dice.choice(["verified", "rejected", "deprecated"]))
        elif action == "undo" and each.show(one)["state"] in ("rejected", "deprecated"):
            each.call("verdict.undo", id=one, confirmed_by="--yes")
        elif action == "link":
            each.call("link", source=one, target=two, kind="supports", remove=dice.random() < 0.3)
        elif action in ("sync", "repair"):
            each.call(f"team.{action}")
        if action in ("add", "edit", "copy"):
            each.write(*(entry(*pair) for pair in files[each].items()))
    settle(*files)

    agreed, on_server = memory(machine("dev-a")), database.dump()
    for each in files:
        assert memory(each) == agreed
        each.call("team.repair")
        assert (memory(each), database.dump()) == (agreed, on_server)
