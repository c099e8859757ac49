"""The daemon as a process: signals, the notify socket, and threads that die or hang."""

import errno
import os
import queue
import signal
import socket
import sys
import threading
import time
from contextlib import suppress

import pytest

from echokeep.base.locks import FileLock
from tests.support.sandbox import REPOSITORY, Daemon, append, commit_all, echoes, entry, git, wait_until, write

# Puts a fault into the real daemon. It is active while the file `fault` exists, and makes `struck` when it is hit.
FAULTY = """
import os, sys, time
sys.path.insert(0, {repository!r})
import echokeep_launcher
from daemon import lifecycle, scheduler, signals, worker

def inject(owner, name, fault):
    real = getattr(owner, name)
    def wrapped(*arguments, **options):
        if os.path.exists("fault"):
            open("struck", "w").close()
            fault(*arguments)
        return real(*arguments, **options)
    setattr(owner, name, wrapped)

def die(*_):
    raise SystemExit("killed")

def hang(*_):
    time.sleep(3600)

lifecycle._TICK_SECONDS = scheduler._CHECK_SECONDS = worker._IDLE_SECONDS = 0.05
{setup}
echokeep_launcher.main()
"""
HANG_HANDLER = "from echokeep.sources.echoes import indexing; inject(indexing, 'parse_file', hang)"
HANG_JOB = "import jobs.decay; inject(jobs.decay, 'sweep', hang)"


def start_faulty(sandbox, *setup):
    script = write(sandbox.root / "faulty.py", FAULTY.format(repository=str(REPOSITORY), setup="\n".join(setup)))
    return sandbox.start(sandbox.project, command=[sys.executable, script])


def strike(sandbox):
    write(sandbox.root / "fault", "")


def struck(sandbox):
    wait_until((sandbox.root / "struck").exists)


def health(sandbox):
    return sandbox.ask("status")["daemon"]


def last_runs(sandbox):
    return {job["name"]: job["last_run"] for job in sandbox.ask("job.list")["jobs"] if job["every_seconds"]}


class Systemd:
    """The other end of the notify socket."""

    def __init__(self, sandbox, address):
        self.socket = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
        self.socket.bind(address.replace("@", "\0"))
        self.socket.settimeout(0.05)
        self.messages, self.open = queue.SimpleQueue(), True
        self.listener = threading.Thread(target=self._listen)
        self.listener.start()
        sandbox.env |= {"NOTIFY_SOCKET": address, "WATCHDOG_USEC": "150000"}

    def _listen(self):
        while self.open:
            with suppress(TimeoutError):
                self.messages.put(self.socket.recv(4096).decode())

    def next(self, start=""):
        deadline = time.monotonic() + 60
        while not (message := self.messages.get(timeout=60)).startswith(start):
            assert time.monotonic() < deadline, f"no {start} came"
        return message

    def close(self):
        self.open = False
        self.listener.join()
        self.socket.close()


@pytest.fixture
def systemd(sandbox, request, tmp_path_factory):
    abstract = getattr(request, "param", False)
    listening = Systemd(
        sandbox, f"@echokeep-test-{os.getpid()}" if abstract else str(tmp_path_factory.mktemp("n") / "s")
    )
    yield listening
    listening.close()


@pytest.mark.skipif(sys.platform != "linux", reason="abstract sockets are Linux's")
@pytest.mark.parametrize("systemd", [False, True], ids=["path", "abstract"], indirect=True)
def test_notify_protocol_from_start_to_stop(sandbox, systemd):
    daemon = sandbox.start()
    assert systemd.next() == "READY=1"
    assert health(sandbox)["healthy"]
    assert [systemd.next().split()[0] for _ in range(3)] == ["WATCHDOG=1"] * 3
    daemon.process.send_signal(signal.SIGHUP)
    assert "\nMONOTONIC_USEC=" in systemd.next("RELOADING=1")
    assert systemd.next() == "READY=1"
    assert daemon.stop() == 0
    assert systemd.next("STOPPING") == "STOPPING=1"
    assert daemon.events()[-1]["event"] == "daemon.stopped"
    assert not sandbox.home.socket.exists()


@pytest.mark.parametrize(
    ("name", "where"), [("worker", "worker.queue, 'next_due'"), ("scheduler", "scheduler.Scheduler, '_align'")]
)
def test_dying_thread_is_never_healthy_starves_the_watchdog_and_is_restarted(sandbox, project, systemd, name, where):
    daemon = start_faulty(sandbox, f"inject({where}, die)")
    systemd.next("WATCHDOG=1")
    strike(sandbox)
    problem = f"the {name} is failing: SystemExit: killed"
    assert systemd.next("STATUS") == f"STATUS={problem}"
    while not daemon.events("thread.restarted", thread=name, repeats=2):
        assert health(sandbox)["problems"] == [problem]
        assert systemd.next() == f"STATUS={problem}"
    assert sandbox.ask("doctor")["findings"][0]["code"] == "DAEMON_UNHEALTHY"
    (sandbox.root / "fault").unlink()
    write(echoes(project), entry("Afterwards"))
    wait_until(lambda: sandbox.titles("afterwards") and health(sandbox)["healthy"])
    systemd.next("WATCHDOG=1")


def test_dead_watcher_is_restarted_and_finds_what_it_missed(sandbox, project):
    write(echoes(project), entry("Before"))
    daemon = start_faulty(sandbox, "from watchers.watcher import Watcher; inject(Watcher, '_act', die)")
    strike(sandbox)
    append(echoes(project), entry("Missed"))
    wait_until(lambda: daemon.events("thread.restarted", thread="watcher"))
    (sandbox.root / "fault").unlink()
    wait_until(lambda: sandbox.titles("missed"))
    append(echoes(project), entry("Later"))
    wait_until(lambda: sandbox.titles("later") and health(sandbox)["healthy"])


def test_stuck_handler_ends_the_process_and_does_not_hold_up_the_next(sandbox, project):
    sandbox.configure(queue={"lease_seconds": 1.0}, schedule={"recovery_seconds": 0.2})
    daemon = start_faulty(sandbox, HANG_HANDLER, "lifecycle._GRACE_SECONDS = 2")
    strike(sandbox)
    write(echoes(project), entry("Hangs"))
    assert daemon.process.wait(60) == 1
    assert daemon.events("daemon.stuck", threads=["worker"])
    [dead] = sandbox.json("queue", "list")["observations"]
    assert (dead["state"], dead["path"], dead["error"]) == ("dead", str(echoes(project)), "its handler did not return")
    sandbox.run("queue", "retry")
    assert len(sandbox.json("list")["entries"]) == 1


def test_stuck_job_ends_the_process_and_is_on_record(sandbox):
    strike(sandbox)
    daemon = start_faulty(sandbox, HANG_JOB, "lifecycle._JOB_SECONDS = 2")
    assert daemon.process.wait(60) == 1
    assert "decay" in daemon.events("daemon.stuck")[0]["jobs"]
    findings = sandbox.json("doctor", code=1)["findings"]
    assert any(finding["code"] == "JOB_FAILED" and "decay" in finding["message"] for finding in findings)


def test_sigterm_ends_a_long_sweep_at_its_next_page_and_leaves_it_due(sandbox, project):
    write(echoes(project), "".join(entry(f"Entry {number}") for number in range(20)))
    strike(sandbox)
    daemon = start_faulty(
        sandbox,
        "from echokeep.memory import sweeps; sweeps._PAGE = 1",
        "inject(sweeps, '_decay', lambda *_: time.sleep(1))",
    )
    struck(sandbox)
    assert daemon.stop() == 0
    assert daemon.events()[-1].keys() == {"timestamp", "level", "event"}
    assert not daemon.events("job.finished", job="decay")
    assert not daemon.events(level="error")
    assert {job["name"]: job["last_run"] for job in sandbox.json("job", "list")["jobs"]}["decay"] is None


@pytest.mark.parametrize("fault", [HANG_HANDLER, HANG_JOB], ids=["handler", "job"])
def test_sigterm_does_not_wait_for_ever_and_loses_nothing(sandbox, project, fault):
    write(echoes(project), entry("Kept"))
    strike(sandbox)
    daemon = start_faulty(sandbox, fault, "signals._STOP_SECONDS = 0.3")
    struck(sandbox)
    assert daemon.stop() == 0
    assert daemon.events("daemon.stopped", forced=True)
    assert [item["title"] for item in sandbox.json("list")["entries"]] == ["Kept"]


def test_sigterm_reaches_a_daemon_that_waits_for_the_store(sandbox):
    command = FileLock(sandbox.home.write_lock)
    command.acquire()
    sandbox.daemons.append(daemon := Daemon(sandbox, []))
    wait_until(sandbox.home.daemon_lock.exists)
    assert daemon.stop() == 0
    assert daemon.events() == []
    command.release()


def test_sighup_takes_good_settings_and_keeps_the_old_ones_over_bad(sandbox, project):
    daemon = start_faulty(sandbox)
    sandbox.configure(schedule={"rescan_seconds": 0.1}, logs={"level": "debug"})
    daemon.process.send_signal(signal.SIGHUP)
    wait_until(
        lambda: daemon.events("settings.reloaded") and daemon.events("job.finished", level="debug", job="rescan")
    )
    write(sandbox.home.config, "[schedule]\nrescan_secnds = 5\n")
    daemon.process.send_signal(signal.SIGHUP)
    [rejected] = wait_until(lambda: daemon.events("settings.rejected"))
    assert "did you mean `schedule.rescan_seconds`" in rejected["message"]
    runs = len(daemon.events("job.finished", job="rescan"))
    wait_until(lambda: len(daemon.events("job.finished", job="rescan")) > runs + 2)


def test_failed_start_is_in_the_log_file_and_is_a_finding(sandbox):
    write(sandbox.home.config, "not toml")
    sandbox.run("run", code=1)
    [event] = sandbox.json("logs")["events"]
    assert (event["event"], event["code"]) == ("daemon.failed", "CONFIG_INVALID")
    [finding] = sandbox.json("doctor", code=1)["findings"]
    assert (finding["code"], finding["severity"], finding["path"]) == ("CONFIG_INVALID", "error", event["path"])


def test_second_daemon_is_refused_and_the_first_goes_on(sandbox):
    daemon = sandbox.start()
    assert sandbox.json("run", code=1)["error"]["code"] == "ALREADY_RUNNING"
    assert health(sandbox)["pid"] == daemon.process.pid


def test_idle_daemon_logs_nothing_at_info(sandbox, project):
    write(echoes(project), entry("Quiet"))
    sandbox.configure(logs={"level": "debug"})
    daemon = start_faulty(sandbox, "scheduler._LONGEST_SECONDS = 0.5")
    names = last_runs(sandbox)

    def rounds():
        return min(len(daemon.events("job.finished", job=name)) for name in names)

    wait_until(lambda: rounds() >= 2)
    settled, done = len(daemon.events()), rounds()
    wait_until(lambda: rounds() >= done + 2)
    assert [event for event in daemon.events()[settled:] if event["level"] != "debug"] == []


@pytest.mark.skipif(sys.platform != "linux", reason="inotify")
@pytest.mark.parametrize(
    ("number", "method", "sysctl"),
    [(errno.ENOSPC, "watch", "max_user_watches"), (errno.EMFILE, "__init__", "max_user_instances")],
)
def test_rescans_take_over_when_the_kernel_refuses_a_watch(sandbox, project, number, method, sysctl):
    def fixes():
        return [finding["fix"] for finding in sandbox.ask("doctor")["findings"] if finding["code"] == "WATCH_LIMIT"]

    sandbox.configure(watch={"fallback_seconds": 0.1})
    strike(sandbox)
    start_faulty(
        sandbox,
        f"def refuse(*_): raise OSError({number}, os.strerror({number}))",
        f"from watchers.inotify import InotifyBackend; inject(InotifyBackend, {method!r}, refuse)",
    )
    wait_until(lambda: last_runs(sandbox)["rescan"])
    write(echoes(project), entry("Unwatched"))
    wait_until(lambda: sandbox.titles("unwatched"))
    assert f"fs.inotify.{sysctl}" in fixes()[0]
    (sandbox.root / "fault").unlink()
    wait_until(lambda: not fixes())


def test_worktree_added_written_to_and_removed_is_one_project_throughout(sandbox, project):
    def entries():
        return sorted((item["title"], item["id"]) for item in sandbox.ask("list", project=project)["entries"])

    def worktrees():
        [only] = sandbox.ask("project.list")["projects"]
        return only["worktrees"]

    side = sandbox.root / "side"
    write(echoes(project), entry("Shared"))
    commit_all(project)
    daemon = sandbox.start(project)
    [shared] = wait_until(entries)
    git(project, "worktree", "add", "-q", side)
    wait_until(lambda: daemon.events("observation.confirmed", path=str(echoes(side))))
    sandbox.ask("project.add", paths=[side])
    assert (entries(), worktrees()) == ([shared], [str(side)])

    append(echoes(side), entry("Merged later"))
    wait_until(lambda: sandbox.titles("merged", project=side))
    both = entries()
    assert both[1:] == [shared]
    commit_all(side)
    git(project, "merge", "-q", "side")
    append(echoes(side), entry("Uncommitted"))
    wait_until(lambda: sandbox.titles("uncommitted"))
    all_three = entries()
    git(project, "worktree", "remove", "--force", side)
    wait_until(lambda: not worktrees())
    assert entries() == all_three
    assert all_three[:2] == both


def test_project_moved_away_and_back_under_a_running_daemon(sandbox, project):
    write(echoes(project), entry("Kept"))
    sandbox.start(project)
    [kept] = wait_until(lambda: sandbox.ask("list", project=project)["entries"])
    project.rename(away := sandbox.root / "away")
    assert "PROJECT_MISSING" in [finding["code"] for finding in sandbox.ask("doctor")["findings"]]
    append(echoes(away), entry("Meanwhile"))
    away.rename(project)
    wait_until(lambda: sandbox.titles("meanwhile"))
    assert [event["action"] for event in sandbox.ask("audit", project=project, id=kept["id"])["events"]] == ["created"]
