import os
import pty
import stat
import subprocess

import pytest

from tests.support.sandbox import ECHOKEEP, echoes, entry, wait_until, write

ENTRY_KEYS = {
    *("id", "title", "content", "tier", "layer", "role", "date", "source", "origin", "category", "domain", "tags"),
    *("confidence", "decay_score", "access_count", "injected_count", "verified", "verified_by", "verified_at"),
    *("author", "state", "project", "path", "line"),
}


def on_terminal(sandbox, *arguments, typed):
    """The command's exit code and all that it drew."""
    ours, theirs = pty.openpty()
    process = subprocess.Popen(
        [*ECHOKEEP, *arguments], cwd=sandbox.project, env=sandbox.env, stdin=theirs, stdout=theirs, stderr=theirs
    )
    os.close(theirs)
    os.write(ours, typed.encode())
    drawn = b""
    with open(ours, "rb", buffering=0) as screen:
        try:
            while chunk := screen.read(4096):
                drawn += chunk
        except OSError:
            pass
    return process.wait(60), drawn.decode()


@pytest.mark.parametrize("running", [False, True])
def test_the_json_contract_holds_with_or_without_a_daemon(sandbox, project, running):
    write(echoes(project), entry("Walrus") + entry("Old walrus", tier="Traced", date="2020-01-01"))
    sandbox.configure(schedule={"graduation_seconds": 0})
    daemon = running and sandbox.start()
    sandbox.run("project", "add")
    status = sandbox.json("status")
    assert (status["daemon"]["running"], status["daemon"]["pid"]) == (running, daemon.process.pid if daemon else None)
    assert status["queue"].keys() == {"pending", "claimed", "dead"}
    assert status["jobs"][0].keys() >= {"name", "last_run", "next_run", "last_error"}
    assert [(p["path"], p["entries"]) for p in status["projects"]] == [(str(project), 2)]
    assert sandbox.json("job", "run", "graduation", "--dry-run")["changed"] == 1
    assert [move["to"] for move in sandbox.json("gc")["transitions"]] == ["archival"]
    [old] = sandbox.json("list", "--layer", "Archival")["entries"]
    assert old.keys() >= ENTRY_KEYS
    found = sandbox.json("search", "walrus", "--project", project, cwd=sandbox.root)
    assert (len(found["results"]), found["archived_matches"], found["pending"]) == (1, 1, 0)
    assert found["results"][0].keys() >= ENTRY_KEYS | {"score", "snippet"}
    assert sandbox.json("show", old["id"][:6]).keys() >= ENTRY_KEYS | {"links", "history"}
    assert sandbox.json("doctor") == {"findings": [], "clients": []}


def test_output_for_people_keeps_text_as_text(sandbox, project):
    write(echoes(project), entry("[bold]Walrus[/] \x1b[31m", "A walrus."))
    sandbox.start(project)
    [entry_id] = wait_until(lambda: [e["id"] for e in sandbox.ask("list", project=project)["entries"]])
    for command in (["list"], ["search", "walrus", "--explain"], ["show", entry_id]):
        assert "[bold]Walrus[/] \ufffd[31m" in sandbox.run(*command).stdout
    assert "\\xb7" in sandbox.run("search", "walrus", env={"PYTHONIOENCODING": "ascii"}).stdout
    assert "graduation" in sandbox.run("job", "list").stdout
    assert "confirmed" in sandbox.run("queue", "list", "--confirmed").stdout


def test_errors_have_an_exit_code_a_cause_and_a_fix(sandbox, project):
    assert sandbox.json("list", code=1)["error"]["code"] == "PROJECT_UNKNOWN"
    write(echoes(project), b"\0")
    sandbox.start(project)
    assert sandbox.json("list", "--tier", "gold", code=2)["error"]["code"] == "BAD_USAGE"
    assert sandbox.json("search", code=2)["error"]["code"] == "BAD_USAGE"
    assert "echokeep search" in sandbox.run("show", "0000", code=1).stderr
    [finding] = sandbox.json("doctor", code=1)["findings"]
    assert (finding["code"], finding["severity"], finding["path"]) == ("FILE_BINARY", "error", str(echoes(project)))


def test_one_instance_for_each_home_and_only_private_files(sandbox, project):
    write(echoes(project), entry("One"))
    sandbox.env["ECHOKEEP_HOME"] = str(home := sandbox.root / ("deep" * 30))
    write(home / "config.toml", sandbox.home.config.read_text()).chmod(0o600)
    first = sandbox.start(project)
    assert "ALREADY_RUNNING" in sandbox.run("run", code=1).stderr
    assert sandbox.json("run", "--once")["daemon"]["pid"] == first.process.pid
    assert (home / "daemon.sock").is_socket()
    assert {stat.S_IMODE(path.stat().st_mode) & 0o077 for path in (home, *home.rglob("*"))} == {0}
    first.kill()
    assert sandbox.json("status")["daemon"]["running"] is False
    assert sandbox.start().stop() == 0


def test_a_command_that_talks_to_the_daemon_loads_nothing_heavy(sandbox, project):
    sandbox.start(project)
    for command in (["search", "x"], ["status", "--json"]):
        imports = sandbox.run(*command, env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
        loaded = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
        assert "typer" in loaded
        assert not loaded & {"sqlalchemy", "pydantic", "mcp", "numpy", "structlog", "rich", "yaml"}


def test_a_verdict_needs_a_terminal_or_yes(sandbox, project):
    sandbox.start()
    entry_id = sandbox.json("save", stdin="Deploys wait for Monday.")["id"]
    assert sandbox.json("verify", entry_id, stdin="y\n", code=1)["error"]["code"] == "CONFIRMATION_NEEDED"
    assert on_terminal(sandbox, "verify", entry_id, typed="n\n")[0] == 1
    assert not sandbox.ask("show", project=project, id=entry_id)["verified"]
    code, drawn = on_terminal(sandbox, "verify", entry_id, typed="y\n")
    assert (code, "Deploys wait for Monday." in drawn) == (0, True)
    assert sandbox.json("reject", entry_id, "--reason", "any day", "--yes")["state"] == "rejected"
    sandbox.daemons[0].stop()
    assert "any day" in sandbox.run("save", "Deploys wait for Monday.", code=1).stdout
    assert sandbox.json("undo", entry_id, "--yes")["state"] == "active"
    assert sandbox.json("deprecate", entry_id, "--yes")["state"] == "deprecated"
    assert str(echoes(project, "saved")) in sandbox.run("forget", entry_id, "--yes").stdout


def test_review_walks_through_requests_and_contradictions(sandbox, project):
    sandbox.start()
    asked, a, b = (sandbox.ask("save", project=project, content=text)["id"] for text in ("Ask me.", "Oars.", "Sails."))
    sandbox.ask("verdict.request", project=project, id=asked, reason="It held twice.")
    sandbox.run("link", a, "contradicts", b)
    assert f"contradicts {b}" in sandbox.run("conflicts").stdout
    assert {name: len(items) for name, items in sandbox.json("review").items()} == {
        "requests": 1,
        "conflicts": 1,
        "stale": 0,
        "suggestions": 0,
    }
    code, drawn = on_terminal(sandbox, "review", typed="v\nb\n")
    assert (code, "It held twice." in drawn) == (0, True)
    shown = [sandbox.ask("show", project=project, id=entry_id) for entry_id in (asked, a, b)]
    assert [(e["state"], e["verified"]) for e in shown] == [("active", True), ("rejected", False), ("active", True)]
    assert not any(sandbox.json("review").values())
