import os

from echokeep.memory.source import Target
from echokeep.store import findings
from tests.support.sandbox import echoes, entry, write
from watchers.rescan import rescan
from watchers.walk import walk


def test_folder_that_cannot_be_listed_is_a_finding_until_it_can_and_its_entries_stay(app, call, project, monkeypatch):
    def codes():
        with app.store.read() as db:
            return [(finding.code, finding.path) for finding in findings.current(db)]

    def scandir(path, real=os.scandir):
        if path == folder:
            raise PermissionError(13, "Permission denied")
        return real(path)

    folder = str(write(echoes(project), entry("Kept")).parent)
    assert len(call("list", project=project)["entries"]) == 1
    with monkeypatch.context() as patch:
        patch.setattr(os, "scandir", scandir)
        assert (rescan(app), codes()) == ([], [("FILE_UNREADABLE", folder)])
    assert (rescan(app), codes()) == ([], [])


def test_rescan_that_finds_nothing_does_not_take_the_writer(app, call, project, monkeypatch):
    write(echoes(project), entry("Kept"))
    assert len(call("list", project=project)["entries"]) == 1
    monkeypatch.setattr(app.store, "write", None)
    assert rescan(app) == []


def test_root_that_appears_during_a_walk_is_found_by_its_exact_name(tmp_path):
    root = tmp_path / "[a]*"

    def enter(folder, steps):
        for name in ("[a]*", "[A]*", "a"):
            write(tmp_path / name / "NOTES.MD", "")

    found = walk([Target("note", root, ("*.md",))], 1, enter)
    assert [hint.path for hint in found.files] == [str(root / "NOTES.MD")]
