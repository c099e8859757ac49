"""What users stored with a release opens, whole."""

import json
from datetime import UTC, datetime
from types import SimpleNamespace

import pytest

from echokeep.memory import context
from scripts.release import home, samples

# This falls by the second.
BY_THE_CLOCK = {"decay_score"}


def differences(released, today, path=""):
    """Where today's value departs from the released one. It may have more keys."""
    if isinstance(released, dict) and isinstance(today, dict):
        for key in released.keys() - BY_THE_CLOCK:
            yield from differences(released[key], today.get(key, "(absent)"), f"{path}.{key}")
    elif isinstance(released, list) and isinstance(today, list) and len(released) == len(today):
        for index, pair in enumerate(zip(released, today, strict=True)):
            yield from differences(*pair, f"{path}[{index}]")
    elif released != today:
        yield f"{path}: {released!r} became {today!r}"


def parsed(text):
    return [json.loads(line) for line in text.splitlines()]


def lost_from_export(recording, machine):
    """The released export's lines, after its header, that today's export lacks."""
    machine.run("export ../today.jsonl")
    exported = parsed((machine.root / "today.jsonl").read_text())
    released = parsed(home.read(recording / "export.jsonl", machine.root))[1:]
    return [line for line in released if all(any(differences(line, other)) for other in exported)]


def assert_forgotten_stays_out(machine):
    assert samples.FORGOTTEN in (machine.project / ".rune/echoes/reviewer/MEMORY.md").read_text()
    assert machine.run("search quokka marmalade --archived")["results"] == []
    assert machine.run("save {}", samples.FORGOTTEN, code=1)["status"] == "forgotten"
    assert [file for file in machine.home.rglob("*") if file.is_file() and b"quokka" in file.read_bytes()] == []


@pytest.fixture(autouse=True)
def just_after_the_recording(recording, monkeypatch):
    """Entries age, so on a later day they would rightly be in other layers."""
    header = parsed((recording / "export.jsonl").read_text())[0]
    since = datetime.now(UTC) - datetime.fromisoformat(header["exported_at"])
    monkeypatch.setattr(context, "datetime", SimpleNamespace(now=lambda zone: datetime.now(zone) - since))


@pytest.fixture
def upgraded(recording, today):
    home.restore_files(recording, today)
    home.restore_store(recording, today)
    return today


def test_a_released_home_keeps_all_that_it_would_export(recording, upgraded):
    upgraded.run("project add")
    assert lost_from_export(recording, upgraded) == []


def test_a_released_home_gives_the_same_answers(recording, upgraded):
    released = json.loads(home.read(recording / "answers.json", upgraded.root))
    assert list(differences(released, {line: upgraded.run(line) for line in released})) == []


def test_each_entry_keeps_its_id_text_state_verdict_counters_links_and_history(recording, upgraded):
    for entry in parsed(home.read(recording / "entries.jsonl", upgraded.root)):
        shown = upgraded.run("show {}", entry["id"])
        # Showing is an access, and what follows from one is added to the history.
        shown["access_count"] -= 1
        del shown["history"][len(entry["history"]) :]
        assert list(differences(entry, shown, entry["title"])) == []


def test_a_released_home_is_searchable_and_its_forgotten_text_stays_out(upgraded):
    assert upgraded.run("search retry budgets caller")["results"][0]["title"] == "Retry budgets"
    assert_forgotten_stays_out(upgraded)


def test_a_released_export_imports_whole(recording, today):
    home.restore_files(recording, today)
    today.write("export.jsonl", home.read(recording / "export.jsonl", today.root))
    today.run("import ../export.jsonl")
    # A removed project's files are not read, so its entry is held by the store and has another place.
    (moved,) = lost_from_export(recording, today)
    (imported,) = (line for line in parsed((today.root / "today.jsonl").read_text()) if line.get("id") == moved["id"])
    assert moved["project"] == str(today.root / "moved")
    assert list(differences(moved | {"places": imported["places"]}, imported)) == []
    assert_forgotten_stays_out(today)
