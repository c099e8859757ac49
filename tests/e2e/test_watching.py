import os
import shutil
import subprocess
import threading
from itertools import count

import psutil
import pytest

from tests.support.sandbox import ECHOKEEP, append, echoes, entry, wait_until, write


def listed(sandbox, project, **options):
    return {
        e["title"]: (e["id"], e["access_count"]) for e in sandbox.ask("list", project=project, **options)["entries"]
    }


def wait_for(sandbox, project, titles, **options):
    wait_until(lambda: set(listed(sandbox, project, **options)) == set(titles))


@pytest.fixture(autouse=True)
def events_only(sandbox):
    sandbox.configure(schedule={"rescan_seconds": 0, "doctor_seconds": 0})


def test_every_way_of_saving_is_followed_under_a_dot_folder(sandbox):
    project = sandbox.root / ".hidden/app"
    project.mkdir(parents=True)
    sandbox.start(project)
    file = write(echoes(project), entry("Created"))
    wait_for(sandbox, project, ["Created"])
    append(file, entry("Appended"))
    wait_for(sandbox, project, ["Created", "Appended"])
    os.replace(write(file.with_name(".MEMORY.md.Xa81"), entry("Renamed over")), file)
    wait_for(sandbox, project, ["Renamed over"])
    file.unlink()
    wait_for(sandbox, project, [])
    for title in ("Replaced", "Replaced again"):
        shutil.rmtree(project / ".rune")
        write(file, entry(title))
        wait_for(sandbox, project, [title])
        append(file, entry("Still heard"))
        wait_for(sandbox, project, [title, "Still heard"])


def test_global_echoes_and_doc_packs_may_appear_later(sandbox, project):
    sandbox.start(project)
    write(sandbox.home.global_echoes / "MEMORY.md", entry("Global"))
    wait_for(sandbox, project, ["Global"], scope="global")
    write(sandbox.home.global_echoes / "doc-packs/web/MEMORY.md", entry("Packed"))
    wait_for(sandbox, project, ["Global", "Packed"], scope="global")


def test_a_role_folder_moved_out_and_back_keeps_ids_and_counters(sandbox, project):
    role = write(echoes(project), entry("One")).parent
    sandbox.start(project)
    wait_for(sandbox, project, ["One"])
    sandbox.ask("show", project=project, id=listed(sandbox, project)["One"][0])
    wait_until(lambda: listed(sandbox, project)["One"][1] == 1)
    before = listed(sandbox, project)
    role.rename(sandbox.root / "away")
    wait_for(sandbox, project, [])
    (sandbox.root / "away").rename(role)
    wait_until(lambda: listed(sandbox, project) == before)


@pytest.mark.parametrize("scope", ["project", "global"])
def test_a_dirty_signal_finds_a_change_that_sent_no_event_and_stays(sandbox, project, scope):
    file = write(echoes(project) if scope == "project" else sandbox.home.global_echoes / "MEMORY.md", entry("One"))
    signal = write(
        project / "tmp/.rune-signals/.echo-dirty" if scope == "project" else file.with_name(".global-echo-dirty"), ""
    )
    # A write through another name of the file sends no event to the watched folder.
    os.link(file, sandbox.root / "alias")
    daemon = sandbox.start(project)
    wait_until(lambda: daemon.events("observation.confirmed", kind="dirty_signal"))
    wait_for(sandbox, project, ["One"], scope=scope)
    append(sandbox.root / "alias", entry("Two"))
    signal.touch()
    wait_for(sandbox, project, ["One", "Two"], scope=scope)
    assert signal.exists()


def test_reads_queue_nothing_and_a_burst_is_one_observation(sandbox, project):
    sandbox.configure(watch={"quiet_seconds": 1, "burst_seconds": 30})
    file, marker = write(echoes(project), entry("One")), write(echoes(project, "marker"), "")
    daemon = sandbox.start(project)

    def observations_after(title):
        append(marker, entry(title))
        wait_until(lambda: daemon.events("observation.confirmed", path=str(marker), added=1)[len(title) - 1 :])
        return len(daemon.events("observation.confirmed", path=str(file)))

    wait_for(sandbox, project, ["One"])
    for _ in range(100):
        file.read_bytes()
    assert observations_after("a") == 1
    for _ in range(3000):
        append(file, "x")
    assert observations_after("bb") == 2


def test_a_file_written_without_pause_is_still_picked_up(sandbox, project):
    sandbox.configure(watch={"quiet_seconds": 30})
    file, stop = write(echoes(project), entry("First")), threading.Event()
    sandbox.start(project)
    wait_for(sandbox, project, ["First"])

    def keep_writing():
        for number in count():
            append(file, entry(f"Walrus {number}"))
            if stop.wait(0.01):
                return

    writer = threading.Thread(target=keep_writing)
    writer.start()
    try:
        assert wait_until(lambda: sandbox.titles("walrus"), timeout=25)
    finally:
        stop.set()
        writer.join()


@pytest.mark.skipif(not psutil.LINUX, reason="reads /proc")
def test_the_repository_itself_is_not_watched(sandbox, project):
    write(echoes(project), entry("One"))
    for number in range(200):
        (project / f"src/package{number}").mkdir(parents=True)
    pid = sandbox.start(project).process.pid
    info = subprocess.run(f"cat /proc/{pid}/fdinfo/*", shell=True, capture_output=True, text=True).stdout
    assert 4 <= info.count("inotify wd:") < 20


def test_without_events_rescans_take_over(sandbox, project):
    sandbox.configure(watch={"events": False, "fallback_seconds": 0.1})
    sandbox.start(project)
    write(echoes(project), entry("Polled"))
    wait_for(sandbox, project, ["Polled"])


def test_project_add_and_remove_take_effect_at_once(sandbox, project):
    daemon = sandbox.start()
    file = write(echoes(project), entry("One"))
    assert sandbox.json("project", "add")["projects"][0]["entries"] == 1
    append(file, entry("Two"))
    wait_for(sandbox, project, ["One", "Two"])
    sandbox.run("project", "remove")
    assert sandbox.json("status")["projects"] == []
    assert daemon.stop() == 0


def test_a_restart_reads_only_what_changed(sandbox, project):
    write(echoes(project, "same"), entry("One"))
    changed = write(echoes(project, "changed"), entry("Two"))
    sandbox.run("run", "--once", project)
    append(changed, entry("Three"))
    daemon = sandbox.start()
    wait_for(sandbox, project, ["One", "Two", "Three"])
    assert daemon.stop() == 0
    assert [event["path"] for event in daemon.events("observation.confirmed", kind="echo")] == [str(changed)]
    assert daemon.events()[-1]["event"] == "daemon.stopped"


def test_eight_commands_at_once_on_an_empty_home(sandbox):
    shutil.rmtree(sandbox.home.data_dir)
    folders = [write(echoes(sandbox.root / f"p{n}"), entry("One")).parents[3] for n in range(8)]
    commands = [
        subprocess.Popen([*ECHOKEEP, "project", "add", folder], env=sandbox.env, stdout=subprocess.DEVNULL)
        for folder in folders
    ]
    assert [command.wait(180) for command in commands] == [0] * 8
    assert [project["entries"] for project in sandbox.json("project", "list")["projects"]] == [1] * 8
