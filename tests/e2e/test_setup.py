import json
import os
import pty
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import anyio
import pytest
from mcp import Client, StdioServerParameters

from daemon.hooks.main import DEADLINES
from tests.support.sandbox import ECHOKEEP, REPOSITORY, echoes, entry, write

SYSTEMCTL = """#!/bin/sh
echo "$*" >> "$0.calls"
case "$*" in
  *restart*) echo 'UnitFileState=enabled\nMainPID=1' > "$0.state" ;;
  *disable*) : > "$0.state" ;;
  *show*) while read -r line; do echo "$line"; done < "$0.state" ;;
esac
"""


@pytest.fixture(autouse=True)
def programs(sandbox):
    """The only folder on PATH, so that neither a real harness nor a real service manager is found."""
    folder = sandbox.root / "bin"
    folder.mkdir()
    for program in ("env", "git"):
        (folder / program).symlink_to(shutil.which(program))
    sandbox.env["PATH"] = str(folder)
    return folder


@pytest.fixture
def user(sandbox):
    home = Path(sandbox.env["HOME"])
    write(home / ".claude" / "settings.json", '{\n  "model": "mine"\n}\n')
    write(home / ".claude.json", '{\n  "numStartups": 3\n}')
    write(home / ".codex" / "config.toml", "# mine\nmodel = 'x'\n")
    (home / ".cursor").mkdir()
    return home


def contents(*folders):
    return {file: file.read_bytes() for folder in folders for file in folder.rglob("*") if file.is_file()}


def results(reply):
    return {(step["target"], step["what"]): step["result"] for step in reply["steps"]}


def load(file):
    return (tomllib if file.suffix == ".toml" else json).loads(file.read_text())


def test_a_dry_run_then_twice_then_remove(sandbox, project, user):
    for folder in (".gemini", ".config/opencode"):
        (user / folder).mkdir(parents=True)
    before, everything = contents(user, project), contents(sandbox.root)
    assert sandbox.json("setup", code=1)["error"]["code"] == "CONFIRMATION_NEEDED"
    planned = sandbox.json("setup", "--dry-run", "--no-service")
    assert contents(sandbox.root) == everything

    assert sandbox.json("setup", "--yes", "--no-service")["steps"] == planned["steps"]
    installed = contents(user, project)
    written = {str(file) for file in installed if installed[file] != before.get(file)}
    assert written == {step["path"] for step in planned["steps"]} and len(written) == 10
    inside = project / "src"
    inside.mkdir()
    again = sandbox.json("setup", "--yes", "--no-service", cwd=inside)
    assert (again["project"], set(results(again).values())) == (str(project), {"unchanged"})
    assert contents(user, project) == installed

    sandbox.run("setup", "--remove", "--yes", cwd=user)
    assert contents(user, project) == before
    assert [found["path"] for found in sandbox.json("project", "list")["projects"]] == [str(project)]


def test_what_is_written_works_without_the_shells_environment(sandbox, project, user):
    home = sandbox.home.data_dir.rename(sandbox.root / "it's $HOME")
    sandbox.env["ECHOKEEP_HOME"] = str(home)
    write(echoes(project), entry("Retry budgets", "Retry budgets belong to the caller.", tier="Etched"))
    assert sandbox.json("setup", "--yes", "--rune")["entries"] == 1
    sandbox.start()
    bare = {"HOME": str(user), "PATH": sandbox.env["PATH"]}

    hooks = load(user / ".claude" / "settings.json")["hooks"]
    names = ["SessionStart", "UserPromptSubmit", "PostToolUse", "SessionEnd", "PreToolUse", "TaskCompleted"]
    names += ["PostToolUseFailure", "SubagentStart", "PreCompact", "SubagentStop", "TeammateIdle", "Stop"]
    edits = "Write|Edit|MultiEdit|NotebookEdit"
    tools = {"PreToolUse": f"Bash|{edits}", "PostToolUse": f"Bash|Read|{edits}", "PostToolUseFailure": "Bash"}
    for name, (event, deadline) in zip(names, DEADLINES.items(), strict=True):
        (group,) = hooks[name]
        assert group["hooks"][0]["command"].endswith(f" hook {event}") and group["hooks"][0]["timeout"] > deadline
        assert group.get("matcher") == tools.get(name)
    (of_codex,) = load(user / ".codex" / "hooks.json")["hooks"]["SessionStart"][0]["hooks"]
    (of_cursor,) = load(user / ".cursor" / "hooks.json")["hooks"]["sessionStart"]
    payload = json.dumps({"session_id": "one", "cwd": str(project)})
    command = hooks["SessionStart"][0]["hooks"][0]["command"]
    assert (of_codex["command"], of_cursor["command"]) == (f"{command} --client codex", command)
    assert "Retry budgets" in subprocess.check_output(command, shell=True, env=bare, input=payload, text=True)
    # Exit code 2 would block the agent.
    gone = re.sub(re.escape(str(REPOSITORY / "echokeep_launcher")), "/gone", command)
    assert subprocess.run(gone, shell=True, env=bare, input=payload, text=True).returncode == 1

    claude = load(user / ".claude.json")["mcpServers"]["echo-search"]
    codex = load(user / ".codex" / "config.toml")["mcp_servers"]["echo-search"]
    assert codex == {"command": claude["command"], "args": [*claude["args"][:-1], "codex"], "env": claude["env"]}
    assert load(user / ".claude" / "settings.json")["permissions"]["allow"] == ["mcp__echo-search"]
    cursor = load(project / ".cursor" / "mcp.json")["mcpServers"]["echo-search"]

    async def search(server, cwd):
        parameters = StdioServerParameters(command=server["command"], args=server["args"], env=server["env"], cwd=cwd)
        async with Client(parameters) as client:
            return (await client.call_tool("echo_search", {"query": "retry"})).structured_content["count"]

    assert (anyio.run(search, claude, project), anyio.run(search, cursor, user)) == (1, 1)


def test_only_harnesses_that_are_found_are_touched(sandbox, project, programs):
    user = Path(sandbox.env["HOME"])
    before = contents(user, project)
    reply = sandbox.json("setup", "--yes")
    assert (results(reply), contents(user, project)) == ({("daemon", "service"): "skipped"}, before)
    assert reply["steps"][0]["error"]["code"] == "SERVICE_UNAVAILABLE" and "echokeep run" in reply["advice"][0]

    for program in ("claude", "codex"):
        write(programs / program, "").chmod(0o755)
    moved = {"CLAUDE_CONFIG_DIR": str(user / "c"), "CODEX_HOME": str(user / "x")}
    assert sandbox.json("setup", "--yes", env=moved, cwd=user)["project"] is None
    written = {str(file.relative_to(user)) for file in contents(user, project).keys() - before.keys()}
    assert written == {"c/.claude.json", "c/settings.json", "x/config.toml", "x/hooks.json"}


def test_a_broken_config_stops_nothing_else(sandbox, user):
    broken = write(user / ".claude" / "settings.json", '{"model": }')
    done = sandbox.run("setup", "--yes", code=1)
    assert f"{broken}: not valid JSON" in done.stderr and broken.read_text() == '{"model": }'
    assert "echokeep" in load(user / ".codex" / "config.toml")["mcp_servers"]


@pytest.mark.skipif(sys.platform != "linux", reason="stands in for systemd")
def test_the_service_is_installed_once_and_removed(sandbox, programs):
    write(programs / "systemctl", SYSTEMCTL).chmod(0o755)
    write(programs / "systemctl.state", "")
    (step,) = sandbox.json("setup", "--yes")["steps"]
    assert step["result"] == "created" and Path(step["path"]).exists()
    assert sandbox.json("setup", "--yes")["steps"] == [step | {"result": "unchanged"}]
    assert (programs / "systemctl.calls").read_text().count("restart") == 1
    assert sandbox.json("setup", "--yes", "--remove")["steps"] == [step | {"result": "deleted"}]
    assert not Path(step["path"]).exists()


def test_on_a_terminal_each_harness_and_the_service_is_asked_about(sandbox, project, user):
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"y\nn\n\nn\n")
    try:
        output = subprocess.check_output(
            [*ECHOKEEP, "setup", "--json"], stdin=terminal, stderr=terminal, cwd=project, env=sandbox.env, timeout=120
        )
    finally:
        os.close(keyboard)
        os.close(terminal)
    assert list(results(json.loads(output)).values()) == [
        *["updated"] * 3,
        *["skipped"] * 2,
        "updated",
        "created",
        "skipped",
    ]
    assert not (project / ".cursor").exists()


def test_a_released_setup_is_upgraded_in_place_and_keeps_all_its_tools(sandbox, project, user):
    def wiring():
        return {each["name"]: (each["server"], each["hooks"]) for each in sandbox.json("doctor")["clients"]}

    old = {"hooks": [{"type": "command", "command": "/old/bin/echokeep hook session-start", "timeout": 4}]}
    mine = {"hooks": [{"type": "command", "command": "date"}]}
    settings = write(user / ".claude/settings.json", json.dumps({"hooks": {"SessionStart": [old, mine]}}))
    server = {"type": "stdio", "command": "/old/bin/echokeep", "args": ["mcp"]}
    state = write(user / ".claude.json", json.dumps({"mcpServers": {"echokeep": server}}))
    write(user / ".codex/hooks.json", "{")
    assert wiring() == {"Claude Code": ("outdated",) * 2, "Codex": ("missing", "unusable"), "Cursor": (None, "missing")}

    (user / ".codex/hooks.json").unlink()
    sandbox.run("setup", "--yes", "--no-service", "--no-allow")
    assert set(wiring().values()) == {("current", "current")}
    assert load(settings)["hooks"]["SessionStart"][1:] == [mine] and "permissions" not in load(settings)
    assert "--tools" not in load(state)["mcpServers"]["echokeep"]["args"]
    assert "auto" in load(user / ".codex/config.toml")["mcp_servers"]["echokeep"]["args"]

    sandbox.run("setup", "--yes", "--no-service", "--tools", "Auto, plans")
    assert "auto,plans" in load(state)["mcpServers"]["echokeep"]["args"]
    assert set(wiring().values()) == {("current", "current")}
    assert "no group" in sandbox.run("setup", "--yes", "--tools", "plan", code=2).stderr
