"""The commands that an operator watches the daemon with."""

import json
import shlex
import shutil
import signal
import subprocess
from contextlib import contextmanager

import pytest

from tests.support.sandbox import ECHOKEEP, append, echoes, entry, wait_until, write


@contextmanager
def streaming(sandbox, *arguments):
    """Run a command that goes on until Ctrl-C. Gives a function that returns the objects printed so far."""
    printed = sandbox.root / "printed"
    with printed.open("w") as file:
        process = subprocess.Popen(
            [*ECHOKEEP, *map(str, arguments), "--json"],
            env=sandbox.env,
            stdout=file,
            # Tests that run in the background inherit an ignored SIGINT.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
    try:
        yield lambda: [json.loads(line) for line in printed.read_text().split("\n")[:-1]]
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130
    finally:
        process.kill()


def test_logs_follow_filters_and_survives_rotation(sandbox, project):
    other = sandbox.root / "other"
    for folder in (project, other):
        write(echoes(folder), entry("First"))
    sandbox.configure(logs={"file_bytes": 600, "files": 50})
    daemon = sandbox.start(project, other)
    with streaming(sandbox, "logs", "-f", "--event", "observation", "--project", echoes(project).parent) as printed:
        wait_until(printed)
        for number in range(8):
            for folder in (other, project):
                append(echoes(folder), entry(f"Entry n{number}"))
            wait_until(lambda: sum(event.get("added", 0) for event in printed()) == number + 2)  # noqa: B023
        wait_until(lambda: printed() == daemon.events("observation.confirmed", project=str(project)))
    assert sandbox.home.log.with_suffix(".log.4").exists()


def test_logs_need_no_daemon_store_or_settings(sandbox):
    assert sandbox.json("logs")["events"] == []
    assert not sandbox.home.store.exists()
    write(sandbox.home.config, "not toml")
    events = [
        {"timestamp": "2026-06-01T12:00:00.5Z", "level": level, "event": "a.b", "n": n, "error": "two\nlines \x1b[2J"}
        for n, level in enumerate(("error", "error", "info"))
    ]
    write(sandbox.home.log, "\n".join(map(json.dumps, events)))
    assert sandbox.json("logs")["events"] == events
    printed = sandbox.run("logs", "-n", "1", "--level", "WARNING").stdout
    assert printed == '2026-06-01T12:00:00Z error   a.b n=1 error="two\\nlines \\u001b[2J"\n'


def test_status_watch_follows_a_daemon_from_before_its_start_to_after_its_stop(sandbox):
    with streaming(sandbox, "status", "--watch", "--interval", "0.1") as printed:

        def running():
            return [reply["daemon"]["running"] for reply in printed() if "daemon" in reply][-1:]

        wait_until(lambda: running() == [False])
        daemon = sandbox.start()
        wait_until(lambda: running() == [True])
        daemon.stop()
        wait_until(lambda: running() == [False])


def test_discover_stats_and_audit_for_people(sandbox, project):
    write(echoes(project), entry("One", tier="Etched") + entry("Two", tier="Etched") + entry("Three", tier="Notes"))
    assert str(project) in sandbox.run("project", "discover", "--add", sandbox.root).stdout
    charts = sandbox.run("stats").stdout
    assert f"  etched        2  {'█' * 40}\n  notes         1  {'█' * 20}\n  inscribed     0\n" in charts
    assert "Never used: 100%" in charts
    assert sandbox.run("audit").stdout.count("created") == 3


def test_doctor_reports_a_damaged_store_and_fix_repairs_it(sandbox, project):
    write(sandbox.home.store, b"not a database" * 100)
    [finding] = sandbox.json("doctor", code=1)["findings"]
    assert (finding["code"], finding["severity"], finding["path"]) == (
        "STORE_CORRUPT",
        "error",
        str(sandbox.home.store),
    )
    assert sandbox.json("doctor", "--fix")["fixed"]


def test_merge_changes_nothing_until_it_is_confirmed(sandbox, project):
    write(echoes(project), entry("One"))
    sandbox.start(project)
    [before] = wait_until(lambda: sandbox.ask("list", project=project)["entries"])
    new = project.rename(sandbox.root / "new")
    merge = ("project", "merge", project, new)
    assert not sandbox.json(*merge, "--dry-run", cwd=new)["applied"]
    assert sandbox.json(*merge, cwd=new, code=1)["error"]["code"] == "CONFIRMATION_NEEDED"
    assert str(project) in [item["path"] for item in sandbox.ask("project.list")["projects"]]
    assert sandbox.json(*merge, "--yes", cwd=new)["applied"]
    assert [item["path"] for item in sandbox.ask("project.list")["projects"]] == [str(new)]
    assert [item["title"] for item in sandbox.ask("list", project=new)["entries"]] == [before["title"]]


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
def test_completion_works_in_bash(sandbox):
    write(sandbox.root / "bin/echokeep", f'#!/bin/sh\nexec {shlex.join(ECHOKEEP)} "$@"\n').chmod(0o755)
    script = """
        eval "$(echokeep --show-completion)"
        offer() { COMP_WORDS=(echokeep "$@"); COMP_CWORD=$#; _echokeep_completion echokeep; echo "${COMPREPLY[*]}"; }
        offer service un; offer logs --level w
    """
    environment = sandbox.env | {"PATH": f"{sandbox.root / 'bin'}:{sandbox.env['PATH']}"}
    done = subprocess.run(["bash", "-c", script], env=environment, capture_output=True, text=True)
    assert done.stdout.split() == ["uninstall", "warning"], done.stderr
