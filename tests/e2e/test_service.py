"""The service files, and the commands that are given to fake `systemctl` and `launchctl`."""

import codecs
import os
import plistlib
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from daemon.service import install, launch_agent
from daemon.service.systemd_unit import Systemd
from echokeep.base.errors import EchokeepError
from tests.support.sandbox import ECHOKEEP, Daemon, entry, skip_without, wait_until, write

AWKWARD = """a b %h 100% $HOME ${X} & <é> "q" 'r' \\n;"""
# Records its arguments. The first one that is no option names the files that hold its answer or its failure.
FAKE = """#!/bin/sh
cd "$(dirname "$0")"
[ "$1" = --user ] && verb=$2 || verb=${1#--}
case $verb in version|show|print) ;; *) echo "$*" >> calls ;; esac
[ -e "$verb.out" ] && cat "$verb.out"
[ -e "$verb.fail" ] && { cat "$verb.fail" >&2; exit 1; }
exit 0
"""


@pytest.fixture(autouse=True)
def fakes(sandbox, monkeypatch):
    folder = sandbox.root / "fakes"
    for tool in ("systemctl", "launchctl"):
        write(folder / tool, FAKE).chmod(0o755)
    sandbox.env["PATH"] = f"{folder}:{sandbox.env['PATH']}"
    monkeypatch.setenv("PATH", sandbox.env["PATH"])
    return folder


def calls(fakes):
    made = write(fakes / "calls", "") if not (fakes / "calls").exists() else fakes / "calls"
    lines = made.read_text().splitlines()
    made.unlink()
    return lines


def verify(sandbox, unit):
    """What systemd itself makes of a unit: its complaints, and its account of the settings."""
    if not shutil.which("systemd-analyze"):
        skip_without("systemd-analyze")
    file = write(sandbox.root / "verify" / "echokeep.service", unit)
    done = subprocess.run(
        ["systemd-analyze", "--user", "--man=no", "verify", file],
        env=sandbox.env | {"XDG_RUNTIME_DIR": str(file.parent), "SYSTEMD_LOG_LEVEL": "debug"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return [line for line in done.stderr.splitlines() if line.startswith(f"{file}:")], done.stdout


def unit_words(line):
    words = re.findall(r'"([^"]*)"', line)
    return [
        codecs.decode(word.replace("%%", "%").encode(), "unicode_escape").encode("latin-1").decode() for word in words
    ]


def launch_of(platform, text):
    if platform == "launchd":
        agent = plistlib.loads(text.encode())
        return agent["ProgramArguments"], agent["EnvironmentVariables"]
    settings = unit_words("".join(re.findall(r"^Environment=.*", text, re.MULTILINE)))
    return unit_words(re.search(r"^ExecStart=.*", text, re.MULTILINE)[0]), dict(s.split("=", 1) for s in settings)


@pytest.mark.parametrize("folder", ["plain", "a b %h $HOME &", AWKWARD])
def test_systemd_accepts_the_unit_and_reads_every_path_as_it_is(sandbox, folder):
    program = write(sandbox.root / folder / "echokeep", "#!/bin/sh\necho started $1\n")
    program.chmod(0o755)
    unit = Systemd().render([str(program), "run"], {"ECHOKEEP_HOME": str(program.parent)})
    complaints, account = verify(sandbox, unit)
    assert complaints == []
    assert f"Environment: ECHOKEEP_HOME={program.parent}\n" in account
    assert all(f"\t{setting}\n" in account for setting in ("Type: notify", "Restart: on-failure", "Nice: 10"))
    assert subprocess.check_output(launch_of("systemd", unit)[0], text=True) == "started run\n"


def test_verification_notices_a_wrong_key(sandbox):
    unit = Systemd().render([sys.executable], {}).replace("Nice=", "Nize=")
    assert "Nize" in verify(sandbox, unit)[0][0]


@pytest.mark.parametrize(("version", "backs_off"), [(253, False), (254, True)])
def test_backoff_is_written_for_a_systemd_that_has_it(fakes, version, backs_off):
    write(fakes / "version.out", f"systemd {version} ({version}.1)\n+PAM\n")
    assert ("\nRestartSteps=" in install.service_text(Systemd())) == backs_off


def test_agent_starts_at_login_restarts_after_a_crash_and_is_not_throttled():
    agent = plistlib.loads(install.service_text(install.choose("launchd")).encode())
    assert agent["ProgramArguments"] == [*ECHOKEEP, "run"]
    assert (agent["RunAtLoad"], agent["KeepAlive"]) == (True, {"SuccessfulExit": False})
    assert (agent["ProcessType"], f"{agent['Label']}.plist") == ("Interactive", install.choose("launchd").file().name)


@pytest.mark.parametrize("platform", ["systemd", "launchd"])
def test_files_own_command_line_and_environment_start_a_working_daemon(sandbox, project, fakes, platform):
    base = sandbox.root / AWKWARD
    moved = {"ECHOKEEP_HOME": base / "h", "CLAUDE_CONFIG_DIR": base / "c", "BEETL_HOME": base / "b"}
    if sys.platform != "linux":
        moved["ECHOKEEP_HOME"] = sandbox.home.data_dir  # a socket's path is short there
    write(moved["ECHOKEEP_HOME"] / "config.toml", sandbox.home.config.read_text())
    shell = {name: os.path.relpath(path, project) for name, path in moved.items()}
    command, environment = launch_of(
        platform, sandbox.run("service", "install", "--print", "--platform", platform, env=shell).stdout
    )
    assert environment == {name: str(path) for name, path in moved.items()}
    assert (calls(fakes), install.choose(platform).file().exists()) == ([], False)

    assert command[-1] == "run"
    sandbox.env = {"HOME": sandbox.env["HOME"], "PATH": "/usr/bin:/bin"} | environment
    sandbox.daemons.append(daemon := Daemon(sandbox, [], command[:-1]))
    daemon.wait_ready()
    wait_until(lambda: daemon.events("job.finished", job="rescan"))
    file = write(moved["CLAUDE_CONFIG_DIR"] / "echoes/global/MEMORY.md", entry("Carried over"))
    wait_until(lambda: daemon.events("observation.confirmed", path=str(file), added=1))
    assert sandbox.json("status", env=shell)["daemon"]["pid"] == daemon.process.pid


def test_systemd_install_twice_status_and_uninstall(sandbox, fakes):
    def service(verb):
        return sandbox.json("service", verb, "--platform", "systemd")

    file = Path(service("install")["path"])
    assert file == Path(sandbox.env["HOME"], ".config/systemd/user/echokeep.service")
    started = ["--user daemon-reload", "--user enable echokeep.service", "--user restart echokeep.service"]
    first = file.stat()
    service("install")
    assert (calls(fakes), file.stat().st_mtime_ns) == (started * 2, first.st_mtime_ns)
    write(fakes / "show.out", "MainPID=42\nActiveState=active\nSubState=running\nUnitFileState=enabled\n")
    expected = {"installed": True, "current": True, "enabled": True, "running": True, "pid": 42}
    assert expected.items() <= service("status").items()
    assert service("uninstall")["removed"]
    assert (calls(fakes), file.exists()) == (["--user disable --now echokeep.service", "--user daemon-reload"], False)
    assert not service("uninstall")["removed"]
    assert sandbox.home.config.exists()


def test_launchd_install_status_and_uninstall(sandbox, fakes):
    domain = f"gui/{os.getuid()}"
    write(fakes / "bootout.fail", "No such process")
    file = install.install_service(sandbox.home, "launchd")
    assert file == Path(sandbox.env["HOME"], "Library/LaunchAgents/local.echokeep.plist")
    stop = f"bootout {domain}/local.echokeep"
    assert calls(fakes) == [f"enable {domain}/local.echokeep", stop, f"bootstrap {domain} {file}"]
    write(fakes / "print.out", "x = {\n\tendpoints = {\n\t\tstate = active\n\t}\n\tstate = running\n\tpid = 42\n}\n")
    assert launch_agent.Launchd().state() == (True, 42, "running")
    with pytest.raises(EchokeepError, match="No such process"):
        install.uninstall_service(sandbox.home, "launchd")
    (fakes / "bootout.fail").unlink()
    assert install.uninstall_service(sandbox.home, "launchd") == file
    assert (calls(fakes), file.exists()) == ([stop, stop], False)


def test_file_edited_by_hand_is_noticed_and_kept(sandbox):
    file = install.install_service(sandbox.home, "systemd")
    write(file, edited := file.read_text() + "# mine\n")
    assert not install.service_status("systemd").current
    install.install_service(sandbox.home, "systemd")
    assert install.service_status("systemd").current
    assert (sandbox.home.data_dir / "echokeep.service.previous").read_text() == edited


def test_failure_of_systemctl_is_quoted_and_the_file_can_still_be_removed(sandbox, fakes):
    for verb in ("daemon-reload", "disable", "show"):
        write(fakes / f"{verb}.fail", "Failed to connect to bus\n")
    error = sandbox.json("service", "install", "--platform", "systemd", code=1)["error"]
    assert (error["code"], "Failed to connect to bus" in error["message"]) == ("SERVICE_FAILED", True)
    assert not install.service_status("systemd").running
    assert not install.uninstall_service(sandbox.home, "systemd").exists()


@pytest.mark.parametrize(
    ("variable", "value", "code"),
    [("PATH", "/nowhere", "SERVICE_UNAVAILABLE"), ("BEETL_HOME", "/two\nlines", "SERVICE_PATH_INVALID")],
)
def test_refusal_writes_nothing(sandbox, monkeypatch, variable, value, code):
    monkeypatch.setenv(variable, value)
    with pytest.raises(EchokeepError) as raised:
        install.install_service(sandbox.home, "systemd")
    assert (raised.value.code, Systemd().file().exists()) == (code, False)


def test_install_is_refused_beside_a_foreground_daemon_but_not_beside_its_own(sandbox, project, fakes):
    daemon = sandbox.start(project)
    with pytest.raises(EchokeepError, match="not the service"):
        install.install_service(sandbox.home, "systemd")
    assert calls(fakes) == []
    write(fakes / "show.out", f"MainPID={daemon.process.pid}\n")
    assert install.install_service(sandbox.home, "systemd").exists()
