"""The beetl global layer, against a running daemon."""

import json
import os
import pty
import shutil
import subprocess
from datetime import UTC, datetime

import pytest

from echokeep.base.files import stamp
from tests.support.beetl import Layer, digest, opt_in, redactions, session, session_path, slug_of
from tests.support.sandbox import ECHOKEEP, Sandbox, wait_until, write


@pytest.fixture
def layer(sandbox):
    return Layer(sandbox)


def codes(sandbox):
    return sorted(finding["code"] for finding in sandbox.ask("doctor")["findings"])


def drained(sandbox):
    return not any(sandbox.ask("queue.list")["queue"].values())


def on_terminal(sandbox, typed, *arguments):
    ours, theirs = pty.openpty()
    try:
        os.write(ours, typed.encode())
        options = {"cwd": sandbox.project, "env": sandbox.env, "stdout": subprocess.PIPE, "timeout": 120}
        return subprocess.run([*ECHOKEEP, *arguments], stdin=theirs, stderr=theirs, **options).returncode
    finally:
        os.close(ours)
        os.close(theirs)


def test_the_mirror_stays_true_with_no_command(sandbox, project, layer):
    daemon = sandbox.start(project)
    secret = "ghp_" + "a1B2" * 9
    planted = {
        "errorOutput": "planted",
        "artifacts": [{"body": "planted"}],
        "events": [{"type": "note", "text": "planted"}],
        "reporter": {"kind": "agent", "name": "claude-code", "email": "planted"},
        "attribution": {"authors": ["dev-a"], "commits": ["planted"]},
        "planted": True,
    }
    cause = f"Two tabs share {secret} <private>planted</private>"
    path = session(project, title=f"Leaks {secret}", rootCause=cause, **planted)
    wait_until(lambda: sandbox.titles("tabs") == ["Leaks [REDACTED]"] and drained(sandbox))
    assert not layer.folder.exists()

    opt_in(project)
    wait_until(lambda: layer.hashes(project) == {"s1": digest(path)})
    broken = write(session_path(project, "broken"), "{")
    session(project, "s2", file="2026/03/s2", status="open")
    wait_until(lambda: list(layer.sessions(project)) == ["s1", "s2"])
    wait_until(lambda: daemon.events("doctor.finding", code="BEETL_SESSION_INVALID", path=str(broken)))
    for text in (layer.everything(), sandbox.stored_bytes().decode(errors="replace")):
        assert "planted" not in text and secret not in text

    for lost in (layer.mirror(project), layer.registry, layer.folder):
        wait_until(lambda: drained(sandbox))
        shutil.rmtree(lost) if lost.is_dir() else lost.unlink()
        wait_until(lambda: list(layer.sessions(project)) == ["s1", "s2"] and layer.hashes(project))

    wait_until(lambda: drained(sandbox))
    written = (stamp(layer.registry), stamp(layer.mirror(project)), len(daemon.events("beetl.synced")))
    for _ in range(3):
        assert sandbox.ask("job.run", name="mirror-sync")["changed"] == 0
        wait_until(lambda: drained(sandbox))
    assert (stamp(layer.registry), stamp(layer.mirror(project)), len(daemon.events("beetl.synced"))) == written


def test_a_clone_is_mirrored_once_it_is_in_the_registry(sandbox, project, layer):
    session(project)
    opt_in(project)
    sandbox.start()
    assert not sandbox.json("global", "init")["added"]
    assert sandbox.json("global", "sync", code=1)["error"]["code"] == "PROJECT_UNKNOWN"
    assert not layer.folder.exists()
    layer.register({slug_of(project): {"path": project}})
    wait_until(lambda: layer.hashes(project))
    assert list(layer.sessions(project)) == ["s1"]


def test_opting_in_and_out(sandbox, project, layer):
    session(project)
    sandbox.start()
    assert not sandbox.json("global", "init")["enabled"]
    assert on_terminal(sandbox, "n\n", "global", "init") == 0
    assert not layer.folder.exists()
    assert on_terminal(sandbox, "\n", "global", "init") == 0
    assert list(layer.sessions(project)) == ["s1"]

    assert [sandbox.json("global", "purge")["purged"] for _ in range(2)] == [True, False]
    session(project, "s2")
    sandbox.ask("run.once", paths=[])
    assert slug_of(project) not in layer.everything()
    assert "purged" in sandbox.run("global", "status").stdout
    assert sandbox.json("global", "sync")["sessions"] == 2

    sandbox.run("global", "disable", "--keep-data")
    session(project, "s3")
    status = sandbox.ask("global.status", project=project)
    assert (status["enabled"], status["mirror"], status["sessions"]) == (False, "stale", 2)
    assert sandbox.json("global", "enable")["sessions"] == 3
    sandbox.run("global", "disable")
    sandbox.ask("run.once", paths=[])
    assert slug_of(project) not in layer.everything()


def test_nothing_launders_an_edit(sandbox, project, layer):
    path = session(project)
    recorded = {"s1": digest(path)}
    opt_in(project)
    daemon = sandbox.start(project)
    wait_until(lambda: layer.hashes(project) == recorded)

    def still_edited():
        sandbox.ask("global.sync", project=project)
        return (codes(sandbox), layer.hashes(project)) == (["TERMINAL_EDITED"], recorded)

    session(project, title="edited")
    wait_until(lambda: daemon.events("doctor.finding", code="TERMINAL_EDITED", level="error", path=str(path)))
    assert still_edited()
    for status in ("open", "resolved"):
        session(project, title="edited", status=status)
        assert still_edited()
    sandbox.ask("global.disable", project=project)
    sandbox.ask("global.enable", project=project)
    assert still_edited()
    write(layer.registry, "{")
    sandbox.ask("global.repair")
    assert still_edited()
    layer.register({slug_of(project): {"path": project, "terminalHashes": {"s1": digest(path)}}})
    wait_until(lambda: layer.hashes(project) == recorded)
    session(project, title="edited", events=redactions("2020-01-01T00:00:00Z"))
    assert still_edited()
    session(project)
    assert codes(sandbox) == []

    daemon.kill()
    session(project, title="edited while it was off")
    daemon = sandbox.start()
    wait_until(lambda: daemon.events("doctor.finding", code="TERMINAL_EDITED"))
    assert still_edited()

    accept = ("global", "accept", "s1", "--reason", "a typo")
    assert sandbox.json(*accept, code=1)["error"]["code"] == "CONFIRMATION_NEEDED"
    assert on_terminal(sandbox, "\n", *accept) == 1
    assert still_edited()
    assert on_terminal(sandbox, "y\n", *accept) == 0
    assert (codes(sandbox), layer.hashes(project)) == ([], {"s1": digest(path)})

    events = redactions(datetime.now(UTC), "2999-01-01T00:00:00Z")
    session(project, "s2", status="open")
    sandbox.ask("global.sync", project=project)
    session(project, rootCause=None, events=events)
    wait_until(lambda: layer.hashes(project) == {"s1": digest(path)})
    session(project, rootCause="more", events=events)
    assert codes(sandbox) == ["TERMINAL_EDITED"]
    path.unlink()
    wait_until(lambda: daemon.events("doctor.finding", code="TERMINAL_MISSING", level="warning"))
    sandbox.run(*accept, "--yes")
    assert codes(sandbox) == []
    assert [event["action"] for event in daemon.events("beetl.resealed")] == ["accepted", "redacted", "accepted"]


def test_damaged_files_are_preserved_and_reported(sandbox, project, layer):
    session(project)
    opt_in(project)
    sandbox.configure(beetl={"sync_seconds": 0.3, "check_seconds": 0.3}, logs={"level": "debug"})
    daemon = sandbox.start(project)
    for job in ("mirror-sync", "terminal-hashes"):
        wait_until(lambda job=job: len(daemon.events("job.finished", job=job, examined=1)) > 1)

    write(layer.mirror(project), "{")
    wait_until(lambda: layer.entry(project)["lastSyncError"])
    assert "GLOBAL_MIRROR_CORRUPT" in sandbox.run("global", "sync").stderr
    assert "GLOBAL_MIRROR_CORRUPT" in sandbox.run("global", "report").stderr
    assert codes(sandbox) == ["GLOBAL_MIRROR_CORRUPT", "GLOBAL_SYNC_FAILED"]
    assert layer.mirror(project).read_text() == "{"
    layer.mirror(project).unlink()
    wait_until(lambda: layer.entry(project)["lastSyncError"] is None)

    for content, code in (('{"version": 2}', "GLOBAL_REGISTRY_UNSUPPORTED"), ("{", "GLOBAL_REGISTRY_CORRUPT")):
        write(layer.registry, content)
        wait_until(lambda code=code: daemon.events("doctor.finding", code=code))
        assert code in sandbox.ask("global.sync", project=project)["lastSyncError"]
        assert layer.registry.read_text() == content
    assert "Restored 1 project " in sandbox.run("global", "repair").stdout
    assert [backup.read_text() for backup in layer.folder.glob("*.bak")] == ["{"]
    assert (codes(sandbox), list(layer.hashes(project))) == ([], ["s1"])


def test_projects_of_one_name_stay_apart(sandbox, layer):
    work, personal = sandbox.root / "work/app", sandbox.root / "personal/app"
    for folder, author in ((work, "dev-a"), (personal, "dev-b")):
        opt_in(folder)
        session(folder, "1", attribution={"authors": [author]})
        session(folder, "2", attribution={"authors": [author]}, refixOf="1" if folder == work else None)
    sandbox.start(work, personal)
    report = sandbox.json("global", "report")
    assert {p["slug"]: p["refixCount"] for p in report["projects"]} == {slug_of(work): 1, slug_of(personal): 0}
    assert "4 sessions in 2 projects, 1 refix\n" in sandbox.run("global", "report").stdout
    before = layer.everything()
    blame = sandbox.json("blame", "--global")
    ids = {folder: [f"{slug_of(folder)}/1", f"{slug_of(folder)}/2"] for folder in (work, personal)}
    assert {row["name"]: row["ids"] for row in blame["authors"]} == {"dev-a": ids[work], "dev-b": ids[personal]}
    assert [[step["id"] for step in chain] for chain in blame["chains"]] == [ids[work]]
    printed = sandbox.run("blame", cwd=work).stdout
    assert "└ 2  Login loops after refresh (resolved; dev-a)" in printed and "dev-b" not in printed
    assert layer.everything() == before


def test_four_processes_at_once_lose_no_project(sandbox, layer):
    """Four daemons with a store each, so that nothing but the lock in `~/.beetl` orders them."""
    boxes = [Sandbox(sandbox.root / f"box-{number}") for number in range(4)]
    folders = {box: [box.root / f"app-{number}" for number in range(4)] for box in boxes}
    try:
        for box in boxes:
            box.env["BEETL_HOME"] = str(layer.folder)
            # At its limit, none picks up the others' projects and so mends what a race has lost.
            box.configure(limits={"projects": 4})
            box.start(*(session(folder).parents[2] for folder in folders[box]))
        for round_ in zip(*folders.values(), strict=True):
            for folder in round_:
                opt_in(folder)
        wait_until(lambda: len(layer.entries()) == 16 and all(map(drained, boxes)))
        # A lost update would have been written a second time.
        assert [len(box.daemons[0].events("beetl.synced")) for box in boxes] == [4] * 4
        assert all(list(layer.hashes(folder)) == ["s1"] for box in boxes for folder in folders[box])
    finally:
        for box in boxes:
            box.close()


# Sends itself SIGKILL in the middle of a write: the new bytes are on disk, and are about to replace the file.
_DIES_IN_MID_SYNC = """
import os, runpy, signal, sys
victim, sys.argv = sys.argv[1], sys.argv[2:]
def die(event, arguments):
    if event == "os.rename" and str(arguments[1]).endswith(victim):
        os.kill(os.getpid(), signal.SIGKILL)
sys.addaudithook(die)
sys.path[0] = os.path.dirname(sys.argv[0])
runpy.run_path(sys.argv[0], run_name="__main__")
"""


@pytest.mark.parametrize("victim", ["sessions.json", "registry.json"])
def test_a_kill_in_mid_sync_leaves_valid_files(sandbox, project, layer, victim):
    other = {"path": "/elsewhere", "terminalHashes": {"s1": "0" * 64}}
    layer.register({"other": other})
    session(project)
    sandbox.run("global", "enable")
    before = layer.entries()
    daemon = sandbox.start(command=[ECHOKEEP[0], "-c", _DIES_IN_MID_SYNC, victim, ECHOKEEP[1]])
    session(project, "s2")
    assert daemon.process.wait(60) == -9
    assert layer.entries() == before
    assert json.loads(layer.mirror(project).read_text())["sessions"]
    assert list(layer.folder.rglob("*.tmp"))
    sandbox.start()
    wait_until(lambda: list(layer.hashes(project)) == ["s1", "s2"])
    assert (list(layer.sessions(project)), layer.entries()["other"]) == (["s1", "s2"], other)
    assert not list(layer.folder.rglob("*.tmp"))
