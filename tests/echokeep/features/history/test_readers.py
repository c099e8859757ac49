import json
import sqlite3
from contextlib import closing
from datetime import timedelta
from hashlib import sha256
from pathlib import Path

import pytest

from echokeep.features.history.clients.claude import ClaudeReader
from echokeep.features.history.clients.codex import CodexReader
from echokeep.features.history.clients.gemini import GeminiReader
from echokeep.features.history.records import Setting
from tests.support.sandbox import git, write
from tests.support.transcripts import add_lines

REFUSAL = "The user doesn't want to proceed with this tool use. The tool use was rejected."


def test_claude_keeps_only_what_a_person_typed_as_theirs(session, kept):
    one = session().ask("Fix the login.").ask("Caveat: local commands follow", isMeta=True)
    one.ask("What happened before", isCompactSummary=True).ask("[Request interrupted by user]")
    one.ask(
        "<command-name>/clear</command-name>\n<command-message>clear</command-message><command-args></command-args>"
    )
    one.ask(
        "<command-message>review</command-message>\n<command-name>/review</command-name><command-args>7</command-args>"
    )
    one.ask("<local-command-stdout>Set model</local-command-stdout>").ask("<bash-input>ls</bash-input>")
    one.ask("<bash-stdout>a b</bash-stdout><bash-stderr></bash-stderr>")
    one.ask("<task-notification>\n<status>done</status></task-notification>\nRead the output file to retrieve it.")
    one.ask('<teammate-message teammate_id="a">Done</teammate-message>').ask("From a peer", origin={"kind": "peer"})
    selection = {"type": "text", "text": "<ide_selection>def secret_sauce(): ...</ide_selection>"}
    one.ask([selection, {"type": "image", "source": {}}, {"type": "text", "text": "And <b>this</b>?"}])
    one.line("attachment", attachment={"type": "hook_additional_context", "content": ["A lesson"]})
    one.line("attachment", attachment={"type": "queued_command", "prompt": "Also the logout."})
    one.ask("Look around", isSidechain=True).line("progress", "Nested")
    one.line("assistant", [{"type": "thinking", "thinking": "Hmm"}, {"type": "text", "text": "\n\n"}]).answer("Fixed.")
    assert kept() == [
        *[("person", text) for text in ("Fix the login.", "/review 7", "!ls", "And <b>this</b>?", "Also the logout.")],
        ("agent", "Look around"),
        ("agent", "Fixed."),
    ]


def test_claude_keeps_calls_without_contents_or_lessons(session, kept, project):
    one = session().edit("src/a.py", "CONTENT").call("Read", {"file_path": f"{project}/b.py"}, "CONTENT")
    missing = "<tool_use_error>String to replace not found in file.\nString: CONTENT</tool_use_error>"
    one.call("Edit", {"file_path": f"{project}/b.py", "old_string": "CONTENT"}, missing, failed=True)
    one.run("cat > c.py <<'EOF'\nCONTENT\nEOF\necho 'CONTENT' >> d.py")
    one.run("make", "\x1b[31mno rule\x1b[0m\n<system-reminder>LESSON</system-reminder>")
    one.call("Bash", {"command": "pip install x"}, "PreToolUse:Bash hook error: LESSON", failed=True)
    one.call("Bash", {"command": "git push"}, f"{REFUSAL} To proceed, the user said:\nNot to main.", failed=True)
    one.call("Grep", {"pattern": "x"}, "CONTENT").call("WebFetch", {}, "status 404", failed=True)
    assert kept() == [
        ("agent", "src/a.py", "passed"),
        ("agent", "b.py", "passed"),
        ("agent", "b.py", "failed", "String to replace not found in file."),
        ("agent", "cat > c.py <<'EOF'\n…\nEOF\necho … >> d.py", "passed"),
        ("agent", "make", "failed", "no rule"),
        ("agent", "pip install x", "refused"),
        ("agent", "git push", "refused"),
        ("person", "Not to main."),
        ("agent", "failed", "status 404"),
    ]


def test_calls_that_share_an_id_stay_apart(session, kept):
    one = session()
    for command in ("first", "second"):
        one.line("assistant", [{"type": "tool_use", "id": "REDACTED", "name": "Bash", "input": {"command": command}}])
    for failed in (False, True):
        one.ask([{"type": "tool_result", "tool_use_id": "REDACTED", "content": "no", "is_error": failed}])
    assert kept() == [("agent", "first", "passed"), ("agent", "second", "failed", "no")]


@pytest.mark.parametrize("place", ["agent-a1.jsonl", "{}/subagents/agent-a1.jsonl", "{}/subagents/w/1/agent-a1.jsonl"])
def test_a_subagent_belongs_to_its_parent(session, kept, place):
    one = session().ask("Go.")
    one.path = one.path.parent / place.format(one.session)
    one.ask("Warmup").ask("Find it.").answer("Found.")
    assert kept(one.session) == [("person", "Go."), ("agent", "Find it."), ("subagent", "Found.")]


def codex_items(project):
    def message(role, text):
        return {"type": "message", "role": role, "content": [{"type": "input_text", "text": text}]}

    def call(name, number, arguments, output):
        yield {"type": "function_call", "name": name, "call_id": number, "arguments": json.dumps(arguments)}
        yield {"type": "function_call_output", "call_id": number, "output": output}

    old = json.dumps({"output": "no rule", "metadata": {"exit_code": 2}})
    patch = "*** Begin Patch\n*** Add File: a.py\n+CONTENT\n*** End Patch"
    return [
        message("user", f"<environment_context>\n<cwd>{project}</cwd></environment_context>"),
        message("user", "# AGENTS.md instructions for here\n\nCONTENT"),
        message("developer", "LESSON"),
        message("user", "Build it."),
        *call("shell", "1", {"command": ["bash", "-lc", "make all"]}, old),
        *call("shell_command", "2", {"command": "make b"}, "Exit code: 0\nWall time: 1 seconds\nOutput:\nCONTENT"),
        *call("exec_command", "3", {"cmd": "make c"}, "Chunk ID: 1\nProcess exited with code 1\nOutput:\nbroke"),
        *call("shell", "4", {"command": ["apply_patch", patch]}, json.dumps({"output": "", "metadata": {}})),
        message("assistant", "Built."),
    ]


@pytest.mark.parametrize("wrapped", [False, True])
def test_older_codex_shapes(sandbox, project, clock, kept, history, wrapped):
    meta = {"id": "thread", "timestamp": clock().isoformat(), "git": {"branch": "work"}}
    lines = [meta, {"record_type": "state"}, *codex_items(project)]
    if wrapped:
        lines = [{"type": "response_item", "payload": item} for item in codex_items(project)]
        lines.insert(4, {"type": "event_msg", "payload": {"type": "user_message", "message": "Build it."}})
        lines.insert(-1, {"type": "event_msg", "payload": {"type": "agent_message", "message": "Built."}})
        lines.insert(0, {"type": "session_meta", "payload": meta | {"cwd": str(project)}})
    add_lines(Path(sandbox.env["HOME"], ".codex/sessions/2026/01/02/rollout-thread.jsonl"), *lines)
    assert kept("thread") == [
        ("person", "Build it."),
        ("agent", "make all", "failed", "no rule"),
        ("agent", "make b", "passed"),
        ("agent", "make c", "failed", "broke"),
        ("agent", "a.py", "passed"),
        ("agent", "Built."),
    ]
    assert history("list")["sessions"][0]["branch"] == "work"


@pytest.mark.parametrize("place", ["{}", "project"])
def test_gemini_as_one_object_that_is_written_anew(sandbox, project, kept, place):
    hashed = sha256(bytes(project)).hexdigest()
    file = Path(sandbox.env["HOME"], ".gemini/tmp", place.format(hashed), "chats/session-1.json")
    output = "Command: make\nDirectory: (root)\nOutput: no rule\nExit Code: 2\nSignal: (none)"
    result = [{"functionResponse": {"response": {"output": output}}}]
    call = {"id": "c", "name": "run_shell_command", "args": {"command": "make"}, "status": "success", "result": result}
    asked = {"id": "1", "type": "user", "content": "See @a.py\n--- Content from referenced files ---\nCONTENT"}
    for answer in ({"content": "I will"}, {"content": "I will build.", "toolCalls": [call]}):
        messages = [asked, {"id": "i", "type": "info", "content": "Update"}, {"id": "2", "type": "gemini"} | answer]
        write(file, json.dumps({"sessionId": "chat", "projectHash": hashed, "messages": messages}, indent=2))
        events = kept("chat")
    assert events == [("person", "See @a.py"), ("agent", "I will build."), ("agent", "make", "failed", "no rule")]


def test_a_client_that_notes_no_branch_has_the_checkouts_while_it_is_live(sandbox, project, clock, history):
    git(project, "init", "-qb", "work")
    place = write(Path(sandbox.env["HOME"], ".gemini/tmp/project/.project_root"), str(project)).parent
    for name, minutes in (("past", 11), ("live", 1)):
        said = {"id": "1", "type": "user", "content": "Hi", "timestamp": str(clock() - timedelta(minutes=minutes))}
        add_lines(place / f"chats/session-{name}.jsonl", {"sessionId": name}, said)
    assert [(one["session"], one["branch"]) for one in history("list")["sessions"]] == [
        ("live", "work"),
        ("past", None),
    ]


def test_opencode_parts_that_change_or_are_undone(sandbox, project, clock, kept):
    file = Path(sandbox.env["HOME"], ".local/share/opencode/opencode.db")
    file.parent.mkdir(parents=True)
    with closing(sqlite3.connect(file, isolation_level=None)) as db:
        db.executescript(
            "PRAGMA journal_mode = WAL; CREATE TABLE session (id, parent_id, directory);"
            " CREATE TABLE message (id, data); CREATE TABLE part (id, message_id, session_id, time_created, data);"
            """ INSERT INTO message VALUES ('m', '{"role": "assistant"}')"""
        )
        db.executemany("INSERT INTO session VALUES (?, NULL, ?)", [("ours", str(project)), ("theirs", "/elsewhere")])

        def add(number, part, session="ours"):
            row = (f"p{number}", session, int(clock().timestamp() * 1000) + number, json.dumps(part))
            db.execute("INSERT INTO part VALUES (?, 'm', ?, ?, ?)", row)

        def shell(**state):
            return {"type": "tool", "tool": "bash", "state": {"input": {"command": "make"}, **state}}

        add(1, shell(status="running"))
        add(2, {"type": "text", "text": "Private"}, "theirs")
        add(3, {"type": "text", "text": "Undone"})
        assert kept() == [("agent", "make"), ("agent", "Undone")]
        ended = shell(status="completed", output="no rule", metadata={"exit": 2})
        db.execute("UPDATE part SET data = ? WHERE id = 'p1'", (json.dumps(ended),))
        db.execute("DELETE FROM part WHERE id = 'p3'")
        add(4, {"type": "text", "text": "Instead"})
        assert kept() == [("agent", "make", "failed", "no rule"), ("agent", "Undone"), ("agent", "Instead")]


def test_a_database_of_another_shape_is_a_finding(sandbox, history, call):
    write(Path(sandbox.env["HOME"], ".local/share/opencode/opencode.db"), "no database at all, but some text" * 9)
    assert history("list")["sessions"] == []
    assert "TRANSCRIPT_UNREADABLE" in [finding["code"] for finding in call("doctor")["findings"]]


def spots(value, path=()):
    yield path
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from spots(inner, (*path, key))


def replaced(value, path, new):
    if not path:
        return new
    copy = value.copy()
    copy[path[0]] = replaced(value[path[0]], path[1:], new)
    return copy


def test_no_value_of_any_type_in_any_field_raises():
    blocks = [
        {"type": "tool_use", "id": "t", "name": "Bash", "input": {"command": "x"}},
        {"type": "tool_result", "tool_use_id": "t", "is_error": True, "content": [{"text": "x"}]},
    ]
    common = {"uuid": "u", "cwd": "/", "timestamp": "2026-01-01", "origin": {"kind": "human"}}
    item = {"type": "CommandExecution", "id": "i", "command": ["a", "b"], "status": "failed", "exit_code": 1}
    call = {"id": "c", "name": "replace", "args": {}, "status": "error", "result": [{"functionResponse": {}}]}
    lines = [
        *(common | {"type": kind, "message": {"content": blocks}} for kind in ("user", "assistant")),
        *({"type": "response_item", "payload": each} for each in codex_items("/")),
        {"type": "event_msg", "payload": {"type": "item_completed", "item": item}},
        {"type": "session_meta", "payload": {"id": "s", "source": {"subagent": {"thread_spawn": {}}}}},
        {"$set": {"messages": [{"id": "1", "type": "gemini", "timestamp": 1, "content": "x", "toolCalls": [call]}]}},
    ]
    odd = (None, True, 1e400, -(10**30), "", "\ud800\0", [], [None, [1]], {}, {"text": {}})
    changed = [replaced(line, path, value) for line in lines for path in spots(line) if path for value in odd]
    for kind in (ClaudeReader, CodexReader, GeminiReader):
        records = [each for line in changed for each in kind(Path("/chats/s"), Setting(), {}).read(line, 0)]
        assert records and all(isinstance(record.id, str) for record in records)
