import json
import signal
from pathlib import Path

from tests.support.sandbox import REAL_DEADLINES, write

PUSH = {"tool_name": "Bash", "tool_input": {"command": "git push --force"}}


def decision(sandbox, session, **call):
    said = json.loads(sandbox.hook("pre-tool-use", session_id=session, **call or PUSH).stdout or "{}")
    return said.get("hookSpecificOutput", {}).get("permissionDecision")


def test_a_guard_holds_with_the_daemon_up_frozen_and_gone(sandbox, project):
    daemon = sandbox.start(project)
    saved = sandbox.json("save", "History is never rewritten.", "--when", "command:git push --force")
    assert sandbox.json("guard", saved["id"], "once", code=1)["error"]["code"] == "CONFIRMATION_NEEDED"
    assert decision(sandbox, "up") is None
    assert (
        "command:git push --force  (stated in its text, guarded)"
        in sandbox.run("guard", saved["id"], "once", "-y").stdout
    )
    assert [decision(sandbox, "up"), decision(sandbox, "up")] == ["deny", None]

    daemon.process.send_signal(signal.SIGSTOP)
    assert decision(sandbox, "frozen", env=REAL_DEADLINES, **PUSH) == "deny"
    daemon.kill()
    assert [decision(sandbox, session) for session in ("up", "down", "down")] == [None, "deny", None]
    assert decision(sandbox, "other", tool_name="Bash", tool_input={"command": "git push"}) is None
    [stop] = sandbox.json("deliveries", "--session", "down")["deliveries"]
    assert (stop["stopped"], stop["entries"]) == (True, [saved["id"]])

    file = Path(saved["entry"]["path"])
    write(file, file.read_text().replace("\nHistory is never", "\nHistory is often"))
    assert decision(sandbox, "edited") is None


def test_an_agent_states_triggers_asks_for_a_guard_and_gives_feedback(sandbox, project):
    sandbox.start(project)

    async def session(call, client):
        saved = await call("memory_save", content="Frob gently.", when=["command:frob"])
        asked = await call("memory_when", id=saved["id"], add=["path:*.frob"], guard="always")
        assert asked["triggers"] == ["command:frob", "path:*.frob"]
        reply = sandbox.ask("hook.event", event="pre-tool-use", project=project, session="s", command="frob")
        assert "Frob gently." in reply["context"] and not reply["denial"]
        await call("memory_feedback", id=saved["id"], mark="helpful")

    sandbox.mcp(session)
    assert "Frob gently. [helpful]" in sandbox.run("deliveries").stdout
    assert "Would be told" in sandbox.run("why", "--path", "a.frob").stdout
