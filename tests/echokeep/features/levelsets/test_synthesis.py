import shutil
from pathlib import Path

import pytest

from echokeep.base.errors import EchokeepError
from echokeep.memory import projects
from tests.support.levelsets import ROUGH, SECRET, checkpoints, file_report, report, section, signal_files
from tests.support.sandbox import append, commit_all, git, write
from watchers.plan import targets
from watchers.walk import walk


@pytest.fixture
def synthesize(call, project):
    return lambda **options: call("levelset.synthesize", project=project, **options)


@pytest.fixture
def findings(call, app):
    def current():
        call("job.run", name="doctor")
        with app.store.read() as db:
            return {(code, Path(path).name) for code, path in db.rows("SELECT code, path FROM findings") if path}

    return current


def flags(reply):
    return {(flag["conversation"], flag["code"].removeprefix("LEVELSET_"), *flag["files"]) for flag in reply["flags"]}


def test_each_line_names_its_report_and_the_same_input_writes_nothing(synthesize, project, clock):
    file_report(project, pending=["Pick a queue"], number="-2")
    file_report(project, pending=["Long settled"], date="2026-05-01", number="-3")
    write(project / "!" / "levelset-vault.MD", ROUGH)
    write(project / "LEVELSET-PROMPT.md", report("prompt"))
    assert synthesize(dry_run=True)["written"]
    assert checkpoints(project) == signal_files(project) == []

    assert synthesize()["written"]
    (first,) = checkpoints(project)
    assert section(first, "Roster") == [
        "- **alpha**: Tier 1; role: builder; status: active (from `!ADMIN/LEVELSET-alpha-2.md`)",
        "- **Archivist: vault**: Tier 3; role: not stated (from `!/levelset-vault.MD`)",
    ]
    assert section(first, "Unresolved") == [
        "- **alpha**: Pick a queue (from `!ADMIN/LEVELSET-alpha-2.md`)",
        "- **Archivist: vault**: Who carries the plan over? (from `!/levelset-vault.MD`)",
    ]
    assert "COLLISION (urgent)" in section(first, "Open signals")[0]
    assert all("(from `" in line for line in first.read_text().split("\n") if line.startswith("- "))

    clock.advance(days=3)
    again = synthesize()
    assert (again["written"], again["checkpoint"], again["signals"]) == (False, str(first), [])


def test_changes_since_the_last_checkpoint(synthesize, call, project):
    file_report(project, pending=["Pick a queue", "Name the table"])
    sent = call("signal.send", project=project, type="block", subject="Need a key")["signals"][0]
    synthesize()
    file_report(project, number="-2", date="2026-06-02", tier=2, made=[], pending=["Name the table", "Add an index"])
    file_report(project, "beta", made=[])
    call("signal.ack", project=project, id=sent["id"])
    synthesize()
    lines = section(checkpoints(project)[1], "Changes since the last checkpoint")
    assert [line.partition(" (from")[0].replace("**", "") for line in lines] == [
        "- alpha: has a new report",
        "- alpha: is now Tier 2; role: builder; status: active",
        "- beta: joined",
        "- alpha: newly unresolved: Add an index",
        "- beta: new flag: the session is not anchored",
        "- alpha: no longer lists `src/api.py`",
        "- alpha: no longer unresolved: Pick a queue",
        "- A signal: is no longer open",
    ]


def test_a_collision_is_raised_once_and_again_only_for_a_newcomer(synthesize, project, app):
    file_report(project, "alpha")
    file_report(project, "ALPHA", number="-old", date="2026-01-01")
    assert synthesize()["collisions"] == []
    file_report(project, "beta", made=["./SRC/api.py"])
    (signal,) = synthesize()["signals"]
    with app.store.write() as db:  # a teammate's store knows only the file
        db.execute("DELETE FROM levelset_collisions")
    assert synthesize()["signals"] == []

    gamma = file_report(project, "gamma")
    assert len(synthesize()["signals"]) == 1
    shutil.rmtree(Path(signal).parent)
    gamma.unlink()
    reply = synthesize()
    assert (reply["signals"], reply["collisions"]) == ([], [{"file": "src/api.py", "conversations": ["alpha", "beta"]}])


def test_unrelated_collisions_get_a_signal_each(synthesize, project):
    for name, made in {"a": ["x.py"], "b": ["x.py", "y.py"], "c": ["y.py"], "d": ["z.py"], "e": ["z.py"]}.items():
        file_report(project, name, made=[*made, "!ADMIN/LEVELSET-shared.md"])
    assert [Path(path).read_text().split("\n")[3] for path in synthesize()["signals"]] == [
        'to: "a, b, c"',
        'to: "d, e"',
    ]


def test_flags(synthesize, call, project):
    write(project / "landed.py", "1")
    write(project / "edited.py", "1")
    old, head = commit_all(project), commit_all(project)
    write(project / "edited.py", "2")
    write(project / "untracked.py", "1")
    current = file_report(project, "current", commit=head[:7], made=["absent.py"])
    file_report(project, "behind", commit=old[:7], made=[])
    file_report(project, "lost", commit="abcdef1", made=[])
    file_report(project, "reader", commit=head, tier=3, made=["landed.py", "edited.py", "untracked.py", "nowhere.py"])
    call("levelset.anchor", project=project, file=current, agent="claude")
    write(project / ".behind" / "MEMORY" / "state.md", "Where I stand.")
    assert flags(synthesize()) == {
        ("behind", "BEHIND"),
        ("lost", "COMMIT_UNKNOWN"),
        ("lost", "NOT_ANCHORED"),
        ("reader", "NOT_LANDED", "edited.py", "untracked.py", "nowhere.py"),
        ("reader", "NOT_ANCHORED"),
    }
    assert git(project, "rev-parse", "HEAD") == head
    assert git(project, "diff", "--cached", "--name-only") == ""


def test_a_checkpoint_is_no_report_and_editing_it_is_a_finding(synthesize, call, project, findings):
    file_report(project)
    synthesize()
    (first,) = checkpoints(project)
    original = first.read_bytes()
    shutil.copy(first, project / "LEVELSET-copy.md")
    write(project / "!ADMIN" / "LEVELSET-checkpoint-by-hand.md", "## Production\n- `src/api.py`\n")
    first.write_bytes(b"\xef\xbb\xbf" + original.replace(b"\n", b"\r\n"))
    assert not synthesize()["written"]
    assert [entry["title"] for entry in call("list", project=project)["entries"]] == ["Levelset: alpha"]
    assert "CHECKPOINT_EDITED" not in dict(findings())

    for edited in (original.replace(b"Tier 1", b"Tier 2"), original.split(b"---\n")[2], b""):
        first.write_bytes(edited)
        assert ("CHECKPOINT_EDITED", first.name) in findings()
    first.write_bytes(original)
    assert "CHECKPOINT_EDITED" not in dict(findings())
    first.unlink()
    assert synthesize()["checkpoint"].endswith("-0002.md")


@pytest.mark.parametrize("marked", ["Off the record: The axolotl merger", "<private>The axolotl merger</private>"])
def test_text_that_goes_off_the_record_is_erased(synthesize, call, project, sandbox, findings, marked):
    path = file_report(project, pending=["The axolotl merger", f"Rotate {SECRET}"])
    call("levelset.anchor", project=project, file=path, agent="claude")
    synthesize()
    assert b"axolotl" in sandbox.stored_bytes()

    file_report(project, pending=[marked, f"Rotate {SECRET}"])
    synthesize()
    first, second = checkpoints(project)
    assert "axolotl" not in second.read_text()
    assert {name for code, name in findings() if code == "OFF_THE_RECORD_COPY"} == {first.name, path.name}
    assert b"axolotl" not in sandbox.stored_bytes()
    assert SECRET.encode() not in sandbox.stored_bytes() + first.read_bytes()


def test_a_whole_report_goes_off_the_record_despite_its_anchor(synthesize, call, project, sandbox, findings):
    path = file_report(project, pending=["The axolotl merger"])
    call("levelset.anchor", project=project, file=path, agent="claude")
    path.write_text(path.read_text().replace("# Levelset", "# Levelset (off the record)"))
    assert synthesize()["roster"] == []
    assert ("OFF_THE_RECORD_COPY", path.name) in findings()
    assert b"axolotl" not in sandbox.stored_bytes()


def test_a_colliding_file_goes_off_the_record(synthesize, project, sandbox, findings):
    paths = [file_report(project, name, made=["axolotl.py"]) for name in ("alpha", "beta")]
    (signal,) = synthesize()["signals"]
    assert "axolotl.py" in Path(signal).read_text()
    for path in paths:
        path.write_text(path.read_text().replace(".py`", ".py` (off the record)"))
    synthesize()
    assert ("OFF_THE_RECORD_COPY", Path(signal).name) in findings()
    assert b"axolotl" not in sandbox.stored_bytes() + checkpoints(project)[1].read_bytes()


def test_a_newer_report_takes_an_older_ones_item_off_the_record(synthesize, project):
    file_report(project, pending=["The axolotl merger"])
    synthesize()
    file_report(project, number="-2", date="2026-06-02", pending=["The axolotl merger (off the record)"])
    synthesize()
    assert "axolotl" not in checkpoints(project)[1].read_text()


def test_a_reports_words_stay_text_in_a_checkpoint(synthesize, project):
    write(project / "LEVELSET.md", report("a**b", pending=["<script> ![x](y) `<b>` `open (from `z`)"]))
    synthesize()
    (line,) = section(checkpoints(project)[0], "Unresolved")
    assert line.startswith(r"- **a\*\*b**: \<script> ![x]\(y) `<b>` ")
    file_report(project, "beta", made=[])
    synthesize()
    assert all("beta" in line for line in section(checkpoints(project)[1], "Changes since the last checkpoint"))


@pytest.mark.parametrize(
    ("content", "code"),
    [(b"caf\xe9", "FILE_NOT_UTF8"), (b"\0", "FILE_BINARY"), (b"x" * 2**21, "FILE_TOO_LARGE")],
    ids=["latin-1", "binary", "large"],
)
def test_a_bad_report_is_named_and_holds_back_no_other(synthesize, project, findings, content, code):
    file_report(project)
    bad = write(project / "LEVELSET-bad.md", content)
    assert synthesize()["unreadable"] == [str(bad)]
    assert "cannot be read (from `LEVELSET-bad.md`)" in checkpoints(project)[0].read_text()
    assert (code, bad.name) in findings()
    assert bad.read_bytes() == content


def test_new_fills_in_the_repository_and_counts_only_once_it_is_written(synthesize, call, project, clock):
    file_report(project, "prompt writer", tier=2, date="2026-05-01")
    head = commit_all(project)
    paths = [Path(call("levelset.new", project=project, conversation="Prompt Writer")["path"]) for _ in range(2)]
    assert [path.name for path in paths] == ["LEVELSET-writer-2026-06-01.md", "LEVELSET-writer-2026-06-01-2.md"]
    text = paths[0].read_text()
    assert f"commit {head[:12]} on main\nvault_file_count: " in text
    assert len(call("levelset.check", project=project, file=paths[0])["empty_sections"]) == 5
    assert synthesize()["roster"] == []

    paths[0].write_text(text.replace("-->\n", "-->\nNone.\n").replace('""', "Tier 2"))
    assert call("levelset.check", project=project, file=paths[0])["ok"]
    assert [member["report"] for member in synthesize()["roster"]] == [str(paths[0])]
    clock.advance(days=1)
    assert "Tier 2" in Path(call("levelset.new", project=project, conversation="prompt-writer")["path"]).read_text()


def test_anchoring_copies_once_and_never_overwrites(call, project):
    def anchor(agent="claude"):
        reply = call("levelset.anchor", project=project, file=path, agent=agent)
        return Path(reply["path"]), reply["written"]

    path = write(project / "LEVELSET-a.md", report().replace("\n", "\r\n"))
    copy = project / ".claude" / "MEMORY" / path.name
    assert [anchor(), anchor()] == [(copy, True), (copy, False)]
    original = path.read_bytes()
    append(path, "- Something new\n- off the record: hush\n")
    second, _ = anchor()
    assert (copy.read_bytes(), second.name, anchor()) == (original, "LEVELSET-a.anchor-2.md", (second, False))
    assert "Something new" in second.read_text() and "hush" not in second.read_text()
    assert len(call("list", project=project)["entries"]) == 1
    for name in ("../x", "", "git", "a/b"):
        with pytest.raises(EchokeepError, match="agent's name"):
            anchor(name)


def test_nothing_is_written_through_a_link_out_of_the_project(call, project, tmp_path):
    (tmp_path / "outside").mkdir()
    (project / "!ADMIN").symlink_to(tmp_path / "outside")
    with pytest.raises(EchokeepError, match="leads out"):
        call("levelset.new", project=project)
    assert list((tmp_path / "outside").iterdir()) == []


def test_worktrees_share_one_roster(synthesize, call, project, sandbox):
    file_report(project)
    commit_all(project)
    git(project, "worktree", "add", "-q", sandbox.root / "tree")
    file_report(sandbox.root / "tree", "beta")
    call("list", project=project)
    assert [member["report"] for member in synthesize()["roster"]] == [
        str(project / "!ADMIN" / "LEVELSET-alpha.md"),
        str(sandbox.root / "tree" / "!ADMIN" / "LEVELSET-beta.md"),
    ]


def test_automatic_synthesis_follows_the_switch(call, project, sandbox, app, findings):
    app.settings = app.settings.model_copy(
        update={"levelsets": app.settings.levelsets.model_copy(update={"quiet_seconds": 0.01})}
    )
    file_report(project)
    call("job.run", name="levelsets")
    call("levelset.switch", project=project, enabled=True)
    call("job.run", name="levelsets", dry_run=True)
    assert checkpoints(project) == []
    call("job.run", name="levelsets")
    assert len(checkpoints(project)) == 1

    obstacle = write(project / "!", "a file where the signals' folder belongs")
    file_report(project, "beta")
    call("job.run", name="levelsets")
    assert "IO_FAILED" in dict(findings())
    obstacle.unlink()
    call("job.run", name="levelsets")
    assert "IO_FAILED" not in dict(findings())

    call("levelset.switch", project=project, enabled=False)
    file_report(project, "gamma")
    call("job.run", name="levelsets")
    assert len(checkpoints(project)) == 2


def test_only_a_project_with_levelsets_has_its_dot_folders_watched(call, app, project):
    def watched():
        folders = []
        found = projects.require(app, project)
        mine = [target for target in targets(app, found) if target.kind.startswith("levelset")]
        walk(mine, found.id, lambda folder, _: folders.append(Path(folder).name))
        return set(folders) - {project.name}

    for name in (".git", ".venv", ".claude"):
        (project / name).mkdir()
    assert watched() == {".claude"}
    write(project / ".scribe" / "MEMORY" / "LEVELSET.md", report(pending=["Feed the capybara"]))
    (result,) = call("search", project=project, query="capybara")["results"]
    assert (result["kind"], result["tier"]) == ("levelset", "inscribed")
    assert ".venv" in watched()
