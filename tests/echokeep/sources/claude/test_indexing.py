import pytest

from echokeep.sources.claude.layout import folder_pattern
from echokeep.store import findings
from jobs.doctor import doctor
from tests.support.sandbox import wait_until, write
from watchers.rescan import rescan

SECRET = "ghp_" + "a1B2" * 9


def memory(name, body):
    return f"---\nname: {name}\ntype: project\n---\n\n{body}\n"


def folder_of(sandbox, project):
    return sandbox.home.claude_dir / "projects" / folder_pattern(str(project)).replace("*", "1x2y3z") / "memory"


@pytest.fixture
def folder(sandbox, project):
    return folder_of(sandbox, project)


@pytest.fixture
def listed(call, project):
    return lambda which=project: call("list", project=which)["entries"]


@pytest.fixture
def found(app):
    def found():
        app.catch_up()
        doctor(app, dry_run=False)
        with app.store.read() as db:
            return [(f.code, f.line) for f in findings.current(db) if "/.claude/" in (f.path or "")]

    return found


def test_a_running_daemon_sees_the_folder_appear_and_writes_nothing_there(sandbox, project, folder):
    sandbox.start(project)
    text = memory("Deploys", "Deploys wait for the canary.")
    file = write(folder / "deploys.md", text)
    assert wait_until(lambda: sandbox.titles("canary")) == ["Deploys"]
    assert (list(folder.iterdir()), file.read_text()) == ([file], text)
    file.unlink()
    wait_until(lambda: not sandbox.titles("canary"))


def test_a_file_saved_on_windows_is_the_same_entry(folder, listed):
    file = write(folder / "a.md", memory("Deploys", "One.\nTwo."))
    (clean,) = listed()
    assert (clean["kind"], clean["role"], clean["category"], clean["path"]) == (
        "claude",
        "claude",
        "project",
        str(file),
    )
    write(file, "\ufeff" + file.read_text().replace("\n", "\r\n"))
    assert listed() == [clean]


def test_an_id_survives_an_edit_and_a_rename(folder, listed):
    file = write(folder / "long-name.md", memory("Deploys", "One."))
    (before,) = listed()
    write(file, memory("Deploys", "Two."))
    assert [(e["id"], e["content"]) for e in listed()] == [(before["id"], "Two.")]
    renamed = file.rename(folder / "b.md")
    assert [(e["id"], e["path"]) for e in listed()] == [(before["id"], str(renamed))]


def test_two_files_with_one_name_are_two_entries(folder, listed):
    write(folder / "a.md", memory("Notes", "One."))
    write(folder / "b.md", memory("Notes", "Two."))
    assert [entry["content"] for entry in listed()] == ["One.", "Two."]


def test_a_file_caught_empty_in_mid_write_is_never_missing(app, call, project, folder, listed):
    file = write(folder / "a.md", memory("Deploys", "One."))
    (before,) = listed()
    write(file, "")
    rescan(app)
    while app.worker.step():
        pass
    write(file, memory("Deploys", "Two."))
    assert [event["action"] for event in call("show", project=project, id=before["id"])["history"]] == [
        "created",
        "edited",
    ]


def test_secrets_are_redacted_and_reported(sandbox, folder, listed, found):
    file = write(folder / "a.md", f"---\nname: Token {SECRET}\n---\nVisible.\n<private>\n{SECRET}\n</private>\n")
    assert "Visible." in listed()[0]["content"]
    assert found() == [("SECRET_IN_FILE", 2), ("SECRET_IN_FILE", 6)]
    assert SECRET.encode() not in sandbox.stored_bytes()
    write(file, memory("Token", "Visible."))
    assert found() == []


@pytest.mark.parametrize("hidden", ["Visible.\n<private>{}</private>", "Visible.\n<private>{}", "<private>{}"])
def test_text_that_becomes_private_leaves_the_store(sandbox, folder, listed, hidden):
    file = write(folder / "a.md", memory("Deploys", "hushhush"))
    listed()
    assert b"hushhush" in sandbox.stored_bytes()
    write(file, memory("Deploys", hidden.format("hushhush")))
    listed()
    assert b"hushhush" not in sandbox.stored_bytes()


@pytest.mark.parametrize(
    ("index", "too_long"),
    [("- [a](a.md)\n" * 200, False), ("- [a](a.md)\n" * 201, True), ("é" * 12_500, False), ("é" * 12_501, True)],
    ids=["200 lines", "201 lines", "25,000 bytes", "25,002 bytes"],
)
def test_an_index_past_what_claude_code_loads(call, folder, found, index, too_long):
    write(folder / "MEMORY.md", index)
    write(folder / "topic.md", "line\n" * 300)
    assert found() == [("CLAUDE_INDEX_TOO_LONG", None)] * too_long


def test_a_bad_file_is_reported_and_the_rest_indexed(sandbox, folder, listed, found):
    write(folder / "bad.md", b"caf\xe9")
    write(folder / "good.md", "Fine.")
    (folder / "link.md").symlink_to(write(sandbox.root / "outside.md", "Not memory."))
    assert [entry["title"] for entry in listed()] == ["good"]
    assert found() == [("FILE_NOT_UTF8", None), ("SYMLINK_OUTSIDE", None)]


def test_a_folder_that_two_projects_share_belongs_to_neither(app, call, sandbox, listed, found):
    first, second = sandbox.root / "a-b", sandbox.root / "a" / "b"
    first.mkdir()
    second.mkdir(parents=True)
    write(folder_of(sandbox, first) / "a.md", "Whose?")
    call("project.add", paths=[first])
    (before,) = listed(first)
    call("project.add", paths=[second])
    assert (listed(first), listed(second), found()) == ([], [], [("CLAUDE_MEMORY_SHARED", None)])
    assert rescan(app) == []
    call("project.remove", project=second)
    assert ([entry["id"] for entry in listed(first)], found()) == ([before["id"]], [])


def test_a_project_renamed_to_the_same_folder_name_keeps_its_memory(call, sandbox, listed):
    old = sandbox.root / "my_app"
    old.mkdir()
    write(folder_of(sandbox, old) / "a.md", "Kept.")
    call("project.add", paths=[old])
    (before,) = listed(old)
    new = old.rename(sandbox.root / "my-app")
    call("project.merge", project=new, source=old, apply=True)
    assert [(entry["id"], entry["path"]) for entry in listed(new)] == [(before["id"], before["path"])]


def test_a_folder_in_another_letter_case_is_another_projects(sandbox, project, folder, listed):
    write(folder_of(sandbox, project.with_name("PROJECT")) / "a.md", "Theirs.")
    if folder.exists():
        pytest.skip("this file system ignores letter case")
    assert listed() == []


def test_a_path_so_long_that_its_folder_name_is_cut(call, sandbox, listed):
    deep = sandbox.root / ("d" * 200)
    deep.mkdir()
    write(folder_of(sandbox, deep) / "a.md", "Deep.")
    call("project.add", paths=[deep])
    assert [entry["content"] for entry in listed(deep)] == ["Deep."]
