import json
from uuid import uuid4

from tests.support.levelsets import ROUGH, ROUGH_PRIVATE, SECRET, checkpoints, report, section, signal_files
from tests.support.sandbox import commit_all, wait_until, write


def told_to_beta(sandbox, event, **payload):
    """On a busy machine a hook may give up at its deadline, so each try is a new session."""

    def ask():
        return sandbox.hook(event, env={"ECHOKEEP_AGENT": "beta"}, session_id=uuid4().hex, **payload).stdout

    return json.loads(wait_until(ask))["hookSpecificOutput"]["additionalContext"]


def test_three_conversations_give_one_checkpoint_and_one_collision(sandbox, project):
    head = commit_all(project)
    daemon = sandbox.start(project)
    sandbox.run("levelset", "enable")
    write(project / "LEVELSET-alpha.md", report("alpha", commit=head, pending=[f"Revoke {SECRET} for the capybara"]))
    write(project / ".scribe" / "MEMORY" / "levelset-beta.md", report("beta", commit=head, tier=2))
    write(project / "!" / "Levelset vault.md", b"\xef\xbb\xbf" + ROUGH.replace("\n", "\r\n").encode())

    wait_until(lambda: daemon.events("levelset.checkpoint") and daemon.events("signal.urgent"))
    assert not sandbox.json("levelset", "synthesize")["written"]
    (checkpoint,), (signal,) = checkpoints(project), signal_files(project)
    assert len(section(checkpoint, "Roster")) == 3
    assert [(event["level"], event["type"]) for event in daemon.events("signal.urgent")] == [("warning", "COLLISION")]
    assert sandbox.titles("capybara") == ["Levelset: alpha"]

    told = told_to_beta(sandbox, "session-start")
    assert f"!ADMIN/{checkpoint.name}" in told and "Urgent COLLISION" in told and "report is due" in told
    sandbox.run("signal", "send", "block", "Which schema?", "--to", "beta", "--from", "alpha")
    assert "Which schema?" in told_to_beta(sandbox, "user-prompt-submit", prompt="go on")
    sandbox.run("signal", "ack", signal)
    told = told_to_beta(sandbox, "session-start")
    assert "Which schema?" in told and "COLLISION" not in told

    assert daemon.stop() == 0
    everything = sandbox.stored_bytes() + checkpoint.read_bytes() + signal.read_bytes()
    assert not [word for word in (*ROUGH_PRIVATE, SECRET) if word.encode() in everything]


def test_a_report_from_new_to_anchored_with_no_daemon(sandbox, project):
    commit_all(project)
    path = project / sandbox.run("levelset", "new", "alpha", "--tier", "1", "--role", "builder").stdout.strip()
    assert "the section Production is empty" in sandbox.run("levelset", "check", path, code=1).stdout
    path.write_text(path.read_text().replace("-->\n", "-->\nNone.\n"))
    assert sandbox.json("levelset", "check", path)["ok"]
    sandbox.run("levelset", "anchor", path, "--agent", "claude")
    sandbox.run("levelset", "enable")
    sandbox.run("run", "--once")
    assert section(checkpoints(project)[0], "Flags") == ["None."]


def test_signals_over_mcp(sandbox, project):
    sandbox.start(project)

    async def session(call, client):
        (sent,) = (await call("signal_send", type="DISCOVERY", subject="Found it", to="beta", sender="alpha"))[
            "signals"
        ]
        assert (await call("signal_list", to="beta"))["signals"] == [sent]
        assert (await call("signal_list", to="gamma"))["signals"] == []
        await call("signal_ack", id=sent["id"], by="beta")
        assert (await call("signal_list"))["signals"] == []
        return await client.call_tool("signal_ack", {"id": "none"})

    assert "SIGNAL_UNKNOWN" in sandbox.mcp(session).content[0].text
