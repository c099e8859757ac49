"""The service under a real `systemd --user`, which runs in namespaces and a control group of its own."""

import os
import shutil
import signal
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from tests.support.sandbox import echoes, entry, wait_until, write

MANAGER = Path("/lib/systemd/systemd")
# A manager takes over every process in its control group, so it gets an empty one, and sees that as the root.
JOIN = 'echo $$ > "$1/cgroup.procs" && shift && exec unshare --mount --cgroup --net sh -c "$@"'
PREPARE = "mount -t cgroup2 none /sys/fs/cgroup && mount -t tmpfs none /run && mkdir -p /run/systemd/system"


@pytest.fixture
def control_group():
    mounts = [each.mountpoint for each in psutil.disk_partitions(all=True) if each.fstype == "cgroup2"]
    if not (MANAGER.exists() and mounts):
        pytest.skip("needs systemd and cgroup2")
    own = Path("/proc/self/cgroup").read_text().partition("0::/")[2].strip()
    try:
        group = Path(tempfile.mkdtemp(prefix="echokeep-test-", dir=Path(mounts[0], own)))
    except OSError:
        pytest.skip("needs the right to make a control group")
    yield group
    for folder, _, _ in os.walk(group, topdown=False):
        for pid in Path(folder, "cgroup.procs").read_text().split():
            with suppress(ProcessLookupError):
                os.kill(int(pid), signal.SIGKILL)
    wait_until(lambda: "populated 0" in (group / "cgroup.events").read_text())
    for folder, _, _ in os.walk(group, topdown=False):
        os.rmdir(folder)


@pytest.fixture
def systemctl(sandbox, control_group):
    inside = ["sh", "-c", JOIN, "sh", control_group]
    if subprocess.run([*inside, PREPARE], capture_output=True).returncode:
        pytest.skip("needs the right to make mount and cgroup namespaces")
    runtime = tempfile.mkdtemp()  # short enough for a socket
    sandbox.env.pop("DBUS_SESSION_BUS_ADDRESS", None)
    sandbox.env["XDG_RUNTIME_DIR"] = runtime
    login = {name: sandbox.env[name] for name in ("HOME", "PATH", "XDG_RUNTIME_DIR")}
    # A target that wants nothing, so that none of this machine's own user services starts.
    write(Path(login["HOME"], ".config/systemd/user/bare.target"), "[Unit]\n")
    manager = subprocess.Popen([*inside, f"{PREPARE} && exec {MANAGER} --user --unit=bare.target"], env=login)

    def systemctl(*arguments):
        return subprocess.run(["systemctl", "--user", *arguments], env=login, capture_output=True, text=True).stdout

    try:
        wait_until(lambda: systemctl("is-active", "bare.target") == "active\n")
        yield systemctl
    finally:
        manager.kill()
        manager.wait()
        shutil.rmtree(runtime)


def test_the_service_from_setup_to_removal(sandbox, project, systemctl):
    units = Path(sandbox.env["HOME"], ".config/systemd/user")
    sandbox.env["XDG_CONFIG_HOME"] = str(sandbox.root / "only-in-the-shell")
    sandbox.env["PATH"] = "/usr/bin:/bin"

    def shown(name):
        return systemctl("show", "echokeep", f"--property={name}", "--value").strip()

    def running_other_than(old):
        return wait_until(lambda: shown("SubState") == "running" and (pid := int(shown("MainPID"))) != old and pid, 120)

    def override(settings):
        write(units / "echokeep.service.d/override.conf", f"[Service]\nRestartSec=0.1\n{settings}\n")
        systemctl("daemon-reload")

    override("ExecStartPre=/bin/false\nRestart=no")
    assert sandbox.json("setup", "--yes", code=1)["steps"][-1]["error"]["code"] == "SERVICE_FAILED"
    override("")
    assert sandbox.json("setup", "--yes")["steps"][-1]["path"] == str(units / "echokeep.service")
    # `install` returns when the daemon has said that it is ready.
    first = sandbox.ask("status")["daemon"]["pid"]
    expected = {"current": True, "enabled": True, "running": True, "pid": first}
    assert expected.items() <= sandbox.json("service", "status").items()

    # Watching and child processes work under the unit's restrictions.
    write(echoes(project), entry("Walrus"))
    wait_until(lambda: sandbox.titles("walrus"))
    assert sandbox.mcp(lambda call, client: call("memory_search", query="walrus"))["total"] == 1

    systemctl("reload", "echokeep")
    wait_until(lambda: "settings.reloaded" in sandbox.home.log.read_text())
    assert running_other_than(None) == first

    override("WatchdogSec=4")
    os.kill(first, signal.SIGKILL)
    second = running_other_than(first)
    override("")
    with suppress(ProcessLookupError):  # on a busy machine so short a watchdog may strike sooner
        os.kill(second, signal.SIGSTOP)
    running_other_than(second)
    assert sandbox.titles("walrus") == ["Walrus"]

    sandbox.run("setup", "--yes", "--remove")
    assert shown("LoadState") == "not-found" and not sandbox.home.socket.exists()
