"""The relay, the process that it shares, and the groups of tools."""

import json
import subprocess

import anyio
import psutil

from daemon.mcp.groups import GROUPS
from daemon.mcp.server import server_for
from tests.support.flame import start_run
from tests.support.sandbox import ECHOKEEP, commit_all, echoes, entry, wait_until, write

MODERN = {"io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {}}


class Window:
    """An editor's end of `echokeep mcp`."""

    def __init__(self, sandbox, *flags, version="2025-06-18"):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        self.process = subprocess.Popen([*ECHOKEEP, "mcp", *flags], cwd=sandbox.project, env=sandbox.env, **pipes)
        self._asked, self._meta = 0, {} if version else {"_meta": MODERN}
        who = {"name": "editor", "version": "1"}
        if version:
            self.greeting = self.ask("initialize", protocolVersion=version, capabilities={}, clientInfo=who)
            self.send(method="notifications/initialized")
        else:
            self.greeting = self.ask("server/discover")

    def send(self, **message):
        print(json.dumps({"jsonrpc": "2.0", **message}), file=self.process.stdin, flush=True)

    def ask(self, method, **params):
        self._asked += 1
        self.send(id=self._asked, method=method, params=params | self._meta)
        answer = json.loads(self.process.stdout.readline())
        assert answer["id"] == self._asked
        return answer.get("result") or answer["error"]

    def titles(self):
        result = self.ask("tools/call", name="memory_search", arguments={"query": "walrus"})
        return [found["title"] for found in result["structuredContent"]["results"]]

    def close(self):
        assert (self.process.communicate(timeout=60)[0], self.process.returncode) == ("", 0)


def hosts(daemon):
    return [child for child in psutil.Process(daemon.process.pid).children() if "daemon.mcp.host" in child.cmdline()]


def test_the_core_is_small_and_every_tool_says_what_it_changes():
    def listed(*groups):
        tools = anyio.run(server_for(frozenset(groups)).list_tools)
        return [tool.model_dump(mode="json", by_alias=True, exclude_none=True) for tool in tools]

    assert len(listed("core")) <= 10 and len(json.dumps(listed("core"))) / 4 < 1500
    hints = {tool["name"]: tool["annotations"] for tool in listed(*GROUPS)}
    assert hints["memory_search"] == {"readOnlyHint": True}
    assert hints["memory_save"] == {"destructiveHint": False, "openWorldHint": False}
    assert [name for name in hints if hints[name].get("destructiveHint")] == ["memory_merge_projects"]


def test_a_group_is_added_once_the_project_uses_it(call, project):
    def groups(tools="auto"):
        return call("mcp.open", project=project, tools=tools)["groups"]

    call("save", project=project, content="A walrus sleeps upright.")
    assert (groups(), groups("auto,plans"), groups("all")) == (["core"], ["core", "plans"], [*GROUPS])
    call("icebox.add", project=project, title="Count them")
    commit_all(project)
    call("crawl", project=project)
    assert groups() == ["core", "plans", "code"]
    start_run(project)
    call("signal.send", project=project, type="BLOCK", subject="Ice", sender="one")
    assert groups() == ["core", "rune", "flame", "levelsets", "plans", "code"]


def test_windows_share_one_process_and_outlive_the_daemon(sandbox, project):
    other = sandbox.root / "other"
    write(echoes(project), entry("Walrus here"))
    write(echoes(other), entry("Walrus there"))
    daemon = sandbox.start(project, other)
    sandbox.ask("doctor")
    assert hosts(daemon) == []
    here, there = Window(sandbox), Window(sandbox, "--project", str(other))
    assert (here.titles(), there.titles()) == (["Walrus here"], ["Walrus there"])
    (host,) = hosts(daemon)

    # A call that is under way when the process dies is answered all the same, and the next one works.
    host.suspend()
    here.send(id="lost", method="tools/call", params={"name": "memory_stats", "arguments": {}})
    relay = psutil.Process(here.process.pid)
    host.kill()
    assert json.loads(here.process.stdout.readline())["id"] == "lost"
    assert here.titles() == ["Walrus here"]

    daemon.stop()
    wait_until(lambda: relay.num_threads() == psutil.Process(there.process.pid).num_threads() == 1)
    assert there.titles() == ["Walrus there"]
    (own_host,) = psutil.Process(there.process.pid).children()
    sandbox.start()
    assert here.titles() == ["Walrus here"] and relay.children() == []
    here.close()
    there.close()
    assert not own_host.is_running()


def test_while_the_sdk_cannot_answer_a_session_opens_with_the_answers_that_it_would_give(sandbox, project):
    def openings():
        cases = [("all", "2024-11-05"), ("auto", "2025-11-25"), ("code", "2099-01-01"), ("auto", None)]
        windows = [Window(sandbox, "--tools", tools, version=version) for tools, version in cases]
        answers = [(window.greeting, window.ask("tools/list"), window.ask("prompts/list")) for window in windows]
        for window in windows:
            window.close()
        return answers

    daemon = sandbox.start(project)
    recorded, staying = sandbox.home.data_dir / "mcp-openings.json", Window(sandbox)
    wait_until(recorded.exists)
    kept = recorded.read_bytes()
    write(recorded, "[damaged")
    live = openings()
    write(recorded, kept)
    (host,) = hosts(daemon)
    host.suspend()
    try:
        assert openings() == live
    finally:
        host.resume()
    staying.close()


def test_the_relay_loads_neither_the_sdk_nor_the_command_line(sandbox, project):
    sandbox.start(project)
    imports = sandbox.run("mcp", "--tools", "auto", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "daemon.mcp.relay" in imports and not any(name in imports for name in ("pydantic", "typer", "anyio"))
    assert "no group of tools" in sandbox.run("mcp", "--tools", "plan", code=2).stderr
