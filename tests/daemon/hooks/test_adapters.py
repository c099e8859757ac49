"""What the real clients' tests cannot reach: Cursor, and the rarer shapes of the others' payloads."""

import json

import pytest

from daemon.hooks import codex, gemini, opencode
from tests.support.flame import TEAM, start_run
from tests.support.sandbox import echoes, entry, write

PATCH = (
    "*** Begin Patch\r\n*** Update File: a b.py\r\n*** Move to: new/c.py\r\n@@ def f():\r\n-old\r\n+new\r\n context\r\n"
    "*** Delete File: /gone.py\r\n*** Add File: d.md\r\n+*** Add File: quoted\r\n++ plus\r\n*** End Patch"
)


@pytest.mark.parametrize(("adapter", "key"), [(codex, "command"), (opencode, "patchText")])
def test_a_patch_is_an_edit_of_each_file_that_it_names(adapter, key):
    event = adapter.event_of("pre-tool-use", {"cwd": "/p", "tool_name": "apply_patch", "tool_input": {key: PATCH}})
    added = {"/p/a b.py": "", "/p/new/c.py": "new", "/gone.py": "", "/p/d.md": "*** Add File: quoted\n+ plus"}
    assert (dict(event.edits), event.command) == (added, "")


@pytest.mark.parametrize(
    ("output", "error"),
    [
        ("Output: boom\nExit Code: 3\nProcess Group PGID: 7", "Exit code 3\nboom"),
        ("<untrusted_context>\nOutput: a\nb\nExit Code: 1\n</untrusted_context>", "Exit code 1\na\nb"),
        ("Output: fine\nExit Code: 0\nProcess Group PGID: 7", ""),
        ("Output: an old log:\nExit Code: 3\nand it went on\nProcess Group PGID: 7", ""),
    ],
)
def test_a_failure_is_read_from_the_end_of_what_gemini_cli_reports(output, error):
    call = {
        "tool_name": "run_shell_command",
        "tool_input": {"command": "make"},
        "tool_response": {"llmContent": output},
    }
    event = gemini.event_of("post-tool-use", {"cwd": "/p", **call})
    assert (event.event, event.error) == ("post-tool-use-failure" if error else "post-tool-use", error)


def test_cursor_is_answered_in_its_own_format(sandbox, project):
    unsure = {"confidence": 0.2}
    lessons = (
        entry("Counting", "Walruses are counted by their tusks."),
        entry("Hauling", "The sledge must be waxed.", when="command:haul", **unsure),
        entry("Thawing", "A winch thaws with oil.", when="error:E4711", **unsure),
        entry("Stowing", "Harpoons point down.", when="path:deck.py", **unsure),
        entry("Colony", "Nobody may disturb the colony.", when="command:shout", **unsure),
    )
    write(echoes(project), "".join(lessons))
    sandbox.start(project)
    (colony,) = sandbox.ask("search", project=project, query="colony", record=False)["results"]
    sandbox.ask("guards.set", project=project, id=colony["id"], mode="always", confirmed_by="--yes")

    def hook(event, env=None, roots=(project,), **more):
        payload = {"conversation_id": "c1", "workspace_roots": [*map(str, roots)], "cwd": "", **more}
        printed = sandbox.run("hook", event, stdin="\ufeff" + json.dumps(payload), cwd=sandbox.root, env=env).stdout
        return json.loads(printed) if printed else None

    def shell(command):
        return {"tool_name": "Shell", "tool_input": {"command": command}}

    assert "tusks" in hook("session-start")["additional_context"]
    assert hook("pre-tool-use", **shell("haul")) is None
    after = hook("post-tool-use", **shell("haul"), tool_output='{"exitCode": 2, "output": "E4711"}')
    assert "waxed" in after["additional_context"] and "thaws" in after["additional_context"]
    denied = hook("pre-tool-use", **shell("shout"))
    assert denied["permission"] == "deny" and "colony" in denied["agent_message"]
    read = {"tool_name": "Read", "tool_input": {"file_path": str(project / "deck.py")}, "tool_output": "{"}
    assert "Harpoons" in hook("post-tool-use", roots=(sandbox.root / "other", project), **read)["additional_context"]

    start_run(project)
    assert "is not complete" in hook("stop", env={"ECHOKEEP_TEAM": TEAM, "ECHOKEEP_TASK": "t1"})["followup_message"]


def test_an_agent_that_cannot_finish_may_stop_in_the_end(sandbox, project):
    start_run(project)
    sandbox.start(project)

    def stops(event, **who):
        return sandbox.hook(event, code=None, **who).returncode == 0

    assert stops("subagent-stop", agent_type="Explore") and stops("teammate-idle", teammate_name="team-lead")
    assert [stops("teammate-idle", teammate_name="smith-1") for _ in range(2)] == [False, True]
    write(project / "tmp/.rune-signals" / TEAM / "t1.assumption-gate-done", "")
    assert [stops("subagent-stop", agent_type="smith-1") for _ in range(3)] == [False, False, True]


def test_a_teammate_in_a_pane_is_known_by_its_transcript_where_there_is_no_proc(sandbox, project):
    start_run(project)
    sandbox.start(project)
    lines = ['{"type": "agent-name", "agentName": "a renamed session"}', '{"teamName": "t", "agentName": "smith-1"}']
    transcript = write(sandbox.root / "session.jsonl", "\n".join(lines))
    edit = {"tool_name": "Write", "tool_input": {"file_path": "a.py"}, "transcript_path": str(transcript)}
    assert "--task t1" in sandbox.hook("pre-tool-use", **edit).stdout
