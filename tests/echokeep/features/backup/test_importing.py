import json
import shutil

import pytest
from sqlmodel import SQLModel

from daemon.app import open_app
from daemon.dispatch import dispatch
from echokeep.base.discovery import modules
from echokeep.base.errors import EchokeepError
from echokeep.features.backup.sql import export_rows
from echokeep.services.extensions import installed, parts
from tests.support.sandbox import echoes, entry, write

SECRET = "ghp_" + "a1B2c3D4e5" * 4
MEMORY = (
    entry("Verified", "First draft.", tags="a, b")
    + entry("Rejected")
    + entry("Replaced")
    + entry("Twin") * 2
    + "## Undated\nCafé \u2028 lesson.\n\n"
    + entry("Forgotten", "A zebrafish.")
)


def snapshot(call, project):
    """Everything that a person can see of the project, whatever its path."""
    entries = call("list", project=project)["entries"]
    return json.dumps([sorted(entries, key=lambda e: e["id"]), call("plan.list", project=project)]).replace(
        str(project), ""
    )


def table(app, query):
    with app.store.read() as db:
        return db.rows(query)


@pytest.fixture
def exported(app, call, project, tmp_path, clock):
    file = write(echoes(project), MEMORY)
    ids = {found["title"]: found["id"] for found in call("list", project=project)["entries"]}
    # After an edit, a new store would give the entry another id.
    write(file, MEMORY.replace("First draft.", "Second draft."))
    for title, kind in (("Verified", "verified"), ("Rejected", "rejected")):
        call("verdict.give", project=project, id=ids[title], kind=kind, reason="Checked.", confirmed_by="--yes")
    call("link", project=project, source=ids["Verified"], target=ids["Replaced"], kind="supersedes")
    call("verdict.request", project=project, id=ids["Undated"], reason="Please.")
    call("forget", project=project, id=ids["Forgotten"], confirmed_by="--yes")
    call("show", project=project, id=ids["Twin"])
    call("search", project=project, query="lesson")
    for _ in range(2):
        idea = call("icebox.add", project=project, title="Same idea")
        call("icebox.promote", project=project, id=idea["id"], steps=["One", "Two"])
    call("export", file=tmp_path / "export.jsonl")
    clock.advance(days=1)
    call("gc")
    return tmp_path / "export.jsonl"


@pytest.fixture
def other(sandbox, clock, empty_store):
    """A second, empty store."""
    home = sandbox.home._replace(data_dir=sandbox.root / "other")
    home.create()
    shutil.copy(empty_store, home.store)
    with open_app(home, to_stderr=False) as app:
        app.clock = clock

        def call(operation, /, **arguments):
            return dispatch(app, operation, json.loads(json.dumps(arguments, default=str)))

        call.app = app
        yield call


def edit(file, change):
    lines = [json.loads(line) for line in file.read_text().splitlines()]
    change(lines)
    file.write_text("".join(json.dumps(line) + "\n" for line in lines))


def first(lines, kind):
    return next(line for line in lines if line["type"] == kind)


@pytest.mark.parametrize("indexed_first", [False, True])
@pytest.mark.parametrize("moved", [False, True])
def test_a_new_store_comes_out_the_same(app, call, other, exported, project, indexed_first, moved):
    there = shutil.copytree(project, project.with_name("moved")) if moved else project
    if indexed_first:
        other("project.add", paths=[there])
    done = other("import", file=exported, into=there if moved else None)
    assert (done["added"], done["matched"], done["erased"]) == ((0, 6, 1) if indexed_first else (6, 0, 0))
    assert snapshot(other, there) == snapshot(call, project)
    for query in (
        "SELECT id, state, verified_by FROM entries ORDER BY id",
        "SELECT * FROM tombstones",
        "SELECT * FROM plan_steps",
        "SELECT * FROM ideas",
        "SELECT * FROM search_days",
        "SELECT id, reason FROM verify_requests JOIN entries ON pk = entry",
        "SELECT subject, new FROM audit WHERE action = 'verdict'",
    ):
        assert table(other.app, query) == table(app, query) != []
    assert b"zebrafish" not in exported.read_bytes() + other.app.store.path.read_bytes()


def test_importing_again_changes_nothing(app, call, exported):
    tables = ("entries", "links", "verdicts", "audit", "plans", "plan_steps", "ideas", "placements")
    before = [table(app, f"SELECT * FROM {name}") for name in tables]
    assert call("import", file=exported)["added"] == 0
    assert [table(app, f"SELECT * FROM {name}") for name in tables] == before


def test_plans_whose_numbers_are_taken_keep_their_steps(other, exported, project):
    other("plan.create", project=project, title="Mine", steps=["Only"])
    for _ in range(2):
        other("import", file=exported)
    steps = "SELECT title, group_concat(text) FROM plans p JOIN plan_steps ON plan = p.id GROUP BY p.id"
    assert table(other.app, steps) == [("Mine", "Only"), ("Same idea", "One,Two"), ("Same idea", "One,Two")]
    assert table(other.app, "SELECT plan FROM ideas") == [(2,), (3,)]


def test_entries_whose_file_is_not_here_stay_findable(other, exported, project):
    empty = project.with_name("empty")
    empty.mkdir()
    other("import", file=exported, into=empty)
    assert [found["title"] for found in other("search", project=empty, query="lesson")["results"]] == ["Undated"]
    assert list(empty.iterdir()) == []


def test_an_entry_that_was_deleted_from_its_file_does_not_come_back(other, exported, project):
    write(echoes(project), entry("Twin"))
    other("import", file=exported)
    assert [found["title"] for found in other("list", project=project)["entries"]] == ["Twin"]


def test_what_was_forgotten_since_the_export_stays_forgotten(app, call, exported, project):
    (found,) = call("search", project=project, query="lesson")["results"]
    call("forget", project=project, id=found["id"], confirmed_by="--yes")
    assert call("import", file=exported)["forgotten"] == 1
    assert table(app, "SELECT pk FROM texts WHERE title = 'Undated'") == []


def test_imported_text_is_redacted_wherever_it_stands(other, exported, project):
    def plant(lines):
        text = f"Use {SECRET} <private>quokka</private>"
        first(lines, "entry").update(content=text, author=text)
        first(lines, "verdict")["reason"] = first(lines, "event")["note"] = text
        next(line for line in lines if line.get("table") == "plans")["values"]["title"] = text

    edit(exported, plant)
    shutil.rmtree(project)
    assert other("import", file=exported)["missing_projects"] == [str(project)]
    assert "redacted:secret" in table(other.app, "SELECT tags FROM texts WHERE pk = 1")[0][0]
    stored = b"".join(file.read_bytes() for file in other.app.home.data_dir.glob("store.db*"))
    assert SECRET.encode() not in stored and b"quokka" not in stored


def test_a_file_as_an_editor_saves_it_is_read_the_same(call, other, exported, project):
    exported.write_bytes(b"\xef\xbb\xbf" + exported.read_bytes().replace(b"\n", b" \r\n\r\n").rstrip())
    other("import", file=exported)
    assert snapshot(other, project) == snapshot(call, project)


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda lines: lines.pop(), "cut short"),
        (lambda lines: lines.clear(), "cut short"),
        (lambda lines: lines.pop(0), "line 1"),
        (lambda lines: lines[0].update(format=2), "format 2"),
        (lambda lines: lines.insert(5, "text"), "line 6"),
        (lambda lines: lines.remove(first(lines, "project")), "project"),
        (lambda lines: lines.insert(5, first(lines, "entry")), "has the id"),
        (lambda lines: first(lines, "entry").update(date="01/02/2026"), "line 4: `date`"),
        (lambda lines: first(lines, "entry").update(access_count=2**70), "`access_count`"),
        (lambda lines: first(lines, "row").update(table="projects"), "`table`"),
        (lambda lines: first(lines, "row")["values"].update(day=None), "`day`"),
        (lambda lines: first(lines, "row")["values"].update(other=1), "`other`"),
    ],
)
def test_a_bad_file_is_refused_before_anything_changes(other, exported, change, said):
    edit(exported, change)
    with pytest.raises(EchokeepError) as refusal:
        other("import", file=exported)
    assert (refusal.value.code, refusal.value.path) == ("EXPORT_INVALID", str(exported))
    assert said in refusal.value.message
    assert table(other.app, "SELECT 1 FROM projects UNION SELECT 1 FROM tombstones") == []


def test_rows_of_every_carried_table_come_back_as_they_were(app, call, other, project, tmp_path):
    write(echoes(project), entry("Only"))
    app.catch_up()
    samples = {"INTEGER": 1, "BOOLEAN": 1, "FLOAT": 0.5, "BLOB": b"\x00\xff", "VARCHAR": "2026-06-01"}
    with app.store.write() as db:
        present = [name for name in export_rows.carried(app.extensions.tables) if export_rows.columns(db, name)]
        for name in present:
            values = {column: samples[kind.type] for column, kind in export_rows.columns(db, name).items()}
            export_rows.insert(db, name, export_rows.carried(app.extensions.tables)[name], values)
    call("export", file=tmp_path / "rows")
    # With no files here, no handler has anything to say about the rows.
    shutil.rmtree(project)
    for _ in range(2):
        other("import", file=tmp_path / "rows")
    for name in present:
        assert table(other.app, f"SELECT * FROM {name}") == table(app, f"SELECT * FROM {name}") != []


def test_the_later_verdict_stands_whatever_its_time_zone(app, call, exported):
    def flip(at):
        edit(exported, lambda lines: first(lines, "verdict").update(kind="deprecated", at=at))
        call("import", file=exported)
        return table(app, "SELECT at FROM verdicts WHERE kind = 'deprecated'")

    assert flip("2026-06-01T17:00:00+05:30") == []
    assert flip("2026-06-01 09:00:00-04:00") == [("2026-06-01T13:00:00+00:00",)]


def test_a_dry_run_only_counts(other, exported):
    assert other("import", file=exported, dry_run=True)["lines"]["entry"] == 6
    assert table(other.app, "SELECT 1 FROM projects") == []


def test_an_export_of_one_project_holds_no_other(call, project, sandbox, tmp_path):
    write(echoes(project), entry("Mine"))
    write(echoes(sandbox.root / "second"), entry("Theirs"))
    write(sandbox.home.global_echoes / "MEMORY.md", entry("Global"))
    call("project.add", paths=[sandbox.root / "second"])
    assert call("export", file=tmp_path / "all")["lines"]["entry"] == 3
    call("export", file=tmp_path / "one", only=project)
    text = (tmp_path / "one").read_text()
    assert "Mine" in text and "Theirs" not in text and "Global" not in text
    assert (tmp_path / "one").stat().st_mode & 0o777 == 0o600


def test_every_table_is_exported_or_known_to_be_made_again():
    own_lines = {"projects", "entries", "texts", "places", "placements", "verdicts", "tombstones", "links", "audit"}
    made_again = {"worktrees", "observations", "files", "findings", "jobs", "meta", "vectors", "session_items"}
    made_again |= {"beetl_sessions", "beetl_mirrors", "crawls", "untied", "citation_checks"}
    made_again |= {"levelset_reports", "levelset_signals", "git_positions"}
    # What was said in sessions stays on its machine.
    made_again |= {"history_projects", "history_sessions", "history_events", "session_summaries"}
    # So does what agents were told, and no imported file may make a guard.
    made_again |= {"deliveries", "delivered", "guards"}
    made_again |= {"entry_changes"}
    modules("echokeep.store.tables")
    parts("tables")
    rest = SQLModel.metadata.tables.keys() - own_lines - made_again - export_rows.carried(installed().tables).keys()
    # The code graph is crawled again, and sharing is a person's choice on each machine.
    assert {name for name in rest if not name.startswith(("code_", "team_"))} == set()


def test_the_commands_carry_a_project_to_another_home(sandbox, project):
    write(echoes(project), entry("Carried"))
    sandbox.start(project)
    (before,) = sandbox.json("search", "carried")["results"]
    file = write(sandbox.root / "export.jsonl", sandbox.run("export").stdout)
    env = {"ECHOKEEP_HOME": str(sandbox.root / "second")}
    write(sandbox.root / "second" / "config.toml", sandbox.home.config.read_text())
    assert sandbox.json("import", file, env=env)["added"] == 1
    (after,) = sandbox.json("list", env=env)["entries"]
    assert (after["id"], after["access_count"]) == (before["id"], 1)
