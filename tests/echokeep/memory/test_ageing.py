import math
from datetime import date, timedelta
from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from echokeep.model.ageing import Facts, decide_layer
from echokeep.model.settings.memory import Ageing
from tests.support.sandbox import Clock, echoes, entry, write

TODAY = date(2026, 6, 1)


def judged(tier, idle, *, confidence=0.9, accesses=0, longest=0, verified=False, searched=True):
    since = TODAY - timedelta(days=idle)
    days = [(since + timedelta(days=n)).isoformat() for n in range(idle + 1)] if searched else []
    facts = Facts(1, "id", 1, tier, "working", since.isoformat(), confidence, accesses, longest, verified, False, 1)
    return decide_layer(facts, days, Ageing(), TODAY)


@pytest.mark.parametrize(
    ("tier", "idle", "more", "layer", "rule"),
    [
        ("etched", 900, {}, "semantic", "pinned"),
        ("notes", 900, {}, "semantic", "pinned"),
        ("traced", 900, {"verified": True, "confidence": 0.1}, "semantic", "pinned"),
        ("observations", 13, {"confidence": 0.4}, "episodic", "ladder"),
        ("observations", 14, {"confidence": 0.4}, "archival", "low_confidence"),
        ("observations", 14, {"confidence": 0.4, "accesses": 5}, "semantic", "ladder"),
        ("inscribed", 14, {"confidence": 0.4}, "semantic", "ladder"),
        ("traced", 29, {}, "semantic", "ladder"),
        ("traced", 30, {}, "archival", "aged_out"),
        ("observations", 60, {}, "archival", "aged_out"),
        ("inscribed", 89, {}, "semantic", "ladder"),
        ("inscribed", 90, {}, "archival", "aged_out"),
        ("inscribed", 900, {"searched": False}, "episodic", "first_layer"),
        ("observations", 6, {}, "working", "first_layer"),
        ("observations", 0, {"longest": 7}, "episodic", "ladder"),
        ("observations", 0, {"accesses": 5}, "episodic", "citation"),
        ("observations", 0, {"accesses": 50}, "semantic", "citation"),
        ("observations", -5, {}, "working", "first_layer"),
    ],
)
def test_the_first_rule_that_fits_decides(tier, idle, more, layer, rule):
    assert judged(tier, idle, **more)[:2] == (layer, rule)


@pytest.mark.parametrize(
    ("tier", "idle", "accesses", "score"),
    [
        ("observations", 10, 2, math.exp(-0.5) + 0.1),
        ("observations", 60, 30, 0.5 * math.exp(-3) + 0.5),
        ("observations", 0, 30, 1),
        ("etched", 500, 0, 1),
    ],
)
def test_decay(tier, idle, accesses, score):
    assert judged(tier, idle, accesses=accesses).decay_score == pytest.approx(score, abs=1e-6)


def test_a_dry_run_lists_what_the_real_run_does_on_every_page(call, project):
    write(echoes(project), "".join(entry(f"Old {n}", tier="Traced", date="2020-01-01") for n in range(1700)))
    planned = call("gc", dry_run=True)
    assert call("list", project=project, layer="archival")["entries"] == []
    done, again = call("gc"), call("gc")
    assert planned["transitions"] == done["transitions"]
    assert (
        done["examined"]
        == len(done["transitions"])
        == len(call("list", project=project, layer="archival")["entries"])
        == 1700
    )
    assert (again["transitions"], again["decayed"]) == ([], 0)


def test_an_archival_entry_is_left_out_until_it_is_opened(call, project):
    write(echoes(project), entry("Walrus", tier="Traced", date="2020-01-01"))
    [moved] = call("gc")["transitions"]
    assert moved == {"id": moved["id"], "from": "working", "to": "archival", "rule": "aged_out"}
    reply = call("search", project=project, query="walrus")
    assert (reply["results"], reply["archived_matches"]) == ([], 1)
    assert len(call("search", project=project, query="walrus", archived=True, record=False)["results"]) == 1
    call("show", project=project, id=moved["id"])
    assert len(call("search", project=project, query="walrus")["results"]) == 1


def test_search_counts_the_first_three_once_a_day(call, project, clock):
    def counts():
        return sorted(e["access_count"] for e in call("list", project=project)["entries"])

    write(echoes(project), "".join(entry(f"Walrus {n}") for n in range(4)))
    call("search", project=project, query="walrus", record=False)
    assert counts() == [0, 0, 0, 0]
    for _ in range(2):
        call("search", project=project, query="walrus")
    assert counts() == [0, 1, 1, 1]
    clock.advance(days=1)
    call("search", project=project, query="walrus")
    assert counts() == [0, 2, 2, 2]


FOLDERS = count()
STEPS = st.lists(
    st.tuples(st.integers(0, 40), st.sampled_from([None, "search", 0, 1, 2, 3]), st.booleans()), max_size=8
)


@settings(max_examples=25)
@given(steps=STEPS)
def test_layers_do_not_depend_on_when_the_sweeps_ran(app, call, tmp_path, steps):
    app.clock = Clock()
    text = entry("A") + entry("B", tier="Observations") + entry("C", tier="Traced")
    text += entry("D", tier="Observations", confidence="LOW")
    swept, unswept = folders = [write(echoes(tmp_path / str(next(FOLDERS))), text).parents[3] for _ in range(2)]
    call("project.add", paths=folders)
    for days, action, sweep in steps:
        app.clock.advance(days=days)
        if sweep:
            call("gc", only=swept)
        for folder in folders:
            if action == "search":
                call("search", project=folder, query="nothing")
            elif action is not None:
                call("show", project=folder, id=call("list", project=folder)["entries"][action]["id"])
    results = []
    for folder in (swept, unswept):
        call("gc", only=folder)
        results.append([(e["layer"], e["decay_score"]) for e in call("list", project=folder)["entries"]])
        call("project.remove", project=folder)
    assert results[0] == results[1]
