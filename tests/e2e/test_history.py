import os
import pty
import subprocess
from datetime import UTC, datetime

from tests.support.sandbox import ECHOKEEP, wait_until
from tests.support.transcripts import Transcript


def on_a_terminal(sandbox, keys, *arguments):
    keyboard, terminal = pty.openpty()
    os.write(keyboard, keys)
    try:
        where = {"stdin": terminal, "stderr": terminal, "cwd": sandbox.project, "env": sandbox.env}
        return subprocess.check_output([*ECHOKEEP, *arguments], **where, timeout=120, text=True)
    finally:
        os.close(keyboard)
        os.close(terminal)


def test_from_setup_to_erasing(sandbox, project):
    session = Transcript(sandbox, datetime.now(UTC)).ask("Why is the walrus slow?")
    sandbox.start(project)
    assert "History is off" in sandbox.run("setup", "--yes", "--no-service", cwd=project).stdout
    assert "History is on" in on_a_terminal(sandbox, b"y\ny\n", "setup", "--no-service")
    session.run("make bench", "walrus: out of fish")
    wait_until(lambda: len(sandbox.ask("history.search", project=project, query="walrus")["results"]) == 2)
    printed = sandbox.run("history", "search", "fish", cwd=project).stdout
    assert "command (failed): make bench → walrus: out of fish" in printed and "claude --resume" in printed
    assert "person: Why is the walrus slow?" in sandbox.run("history", "show", session.session[:8], cwd=project).stdout

    async def agent(call, client):
        [hit] = (await call("memory_history", query="slow walrus"))["results"]
        assert (await call("memory_history", session=hit["session"], around=hit["event"]))["total"] == 2

    sandbox.mcp(agent)
    sandbox.run("history", "off", "--erase", cwd=project, code=1)
    assert "no session" in on_a_terminal(sandbox, b"y\n", "history", "off")
    assert b"walrus" not in sandbox.stored_bytes()
