"""The makers' clients after a plain `setup`, judged by what their model is told.

Starting a client is costly, so each run proves several things.
"""

import re
from functools import partial

import pytest

from tests.support.clients import CLIENTS, ClaudeCode, Codex, GeminiCli, connect
from tests.support.sandbox import ECHOKEEP, echoes, entry, wait_until, write

WORK, PART, AGAIN = "Please get on with the work.", "Take over one part.", "Carry on from there, with ghp_" + "z9" * 18
OPENING = "Walruses are counted by their tusks."
AT_COMMAND = "The sledge must be waxed before any haul."
AT_READ = "Icebergs are measured below the waterline."
AT_EDIT = "Harpoons are stowed with the tip down."
AT_FAILURE = "A frozen winch thaws with seal oil."
AT_PROMPT = "Expeditions resume from the last depot."
GUARDED = "Nobody may disturb the colony"
FOUND = "Narwhals surface only at dawn."
SAVED = "Puffins nest in the northern cliffs."
LAST_WORD = "The winch is still stuck."


@pytest.fixture
def lessons(project):
    unsure = partial(entry, confidence=0.2)  # which keeps a lesson out of the opening
    entries = (
        entry("Counting", OPENING, tier="Etched"),
        unsure("Hauling", AT_COMMAND, when="command:echo haul"),
        unsure("Measuring", AT_READ, when="path:charts/*.txt"),
        unsure("Stowing", AT_EDIT, when="text:harpoon_rack"),
        unsure("Thawing", AT_FAILURE, when="error:E4711"),
        unsure("Resuming", AT_PROMPT, when="prompt:carry on"),
        unsure("Colony", GUARDED, when="command:touch colony"),
        unsure("Narwhals", FOUND),
    )
    write(echoes(project, "notes"), "".join(entries))
    write(project / "charts" / "north.txt", "ice\n")


def first_told(requests, text):
    return next((number for number, told in enumerate(requests) if text in told), None)


def check_history(sandbox, project):
    """The daemon has read the transcripts as they grew."""
    ask = partial(sandbox.ask, project=project)
    wait_until(lambda: sum(hit["speaker"] == "agent" for hit in ask("history.search", query=LAST_WORD)["results"]))
    wait_until(lambda: not ask("history.status")["unread_bytes"])
    (session,) = ask("history.list")["sessions"]
    shown = ask("history.show", session=session["session"])
    events = [(event["speaker"], event["text"], event["outcome"], event["error"]) for event in shown["events"]]
    assert [text for who, text, *_ in events if who == "person"] == [WORK, "Carry on from there, with [REDACTED]"]
    assert events.count(("agent", "echo haul", "passed", "")) == 2 and shown["files"] == ["deck.py"]
    assert [event for event in events if event[2] == "failed"] == [
        ("agent", "printf E%s 4711; exit 3", "failed", "E4711")
    ]
    assert "subagent" in {who for who, *_ in events}
    assert not [ours for ours in (OPENING, AT_COMMAND, AT_EDIT, AT_FAILURE, AT_PROMPT, GUARDED) if ours in str(shown)]
    assert b"z9z9" not in sandbox.stored_bytes() and b"rack = 3" not in sandbox.stored_bytes()
    opening = ask("hook.event", event="session-start", session="the next")["context"]
    assert f"Last answer: {LAST_WORD}" in opening and "Still failing: `printf" in opening


@pytest.mark.parametrize("kind", CLIENTS, ids=lambda kind: kind.name)
def test_a_session_and_its_resumption(sandbox, project, lessons, kind):
    client = connect(kind(sandbox), "--history")
    (colony,) = sandbox.ask("search", project=project, query="colony", record=False)["results"]
    sandbox.ask("guards.set", project=project, id=colony["id"], mode="always", confirmed_by="--yes")

    model = client.run(
        WORK,
        client.shell("echo haul"),
        client.read("charts/north.txt"),
        client.write("deck.py", "harpoon_rack = 3\n"),
        client.shell("printf E%s 4711; exit 3"),
        client.tool("memory_search", query="narwhals"),
        client.tool("memory_save", content=SAVED),
        client.shell("touch colony"),
        *client.subagent(PART),
        others={PART: [client.shell("touch colony")]},
    )
    told = model.told(WORK)
    in_order = (OPENING, AT_COMMAND, AT_READ, AT_EDIT, AT_FAILURE, FOUND)
    assert [first_told(told, text) for text in in_order] == [0, 1, 2, 3, 4, 5]
    assert told[7].count(GUARDED) > told[6].count(GUARDED)
    assert not (project / "colony").exists() and (project / "deck.py").exists()
    assert sandbox.titles("puffins") and sandbox.titles("deck.py")
    briefed, stopped = model.told(PART)[:2]
    assert OPENING in briefed and stopped.count(GUARDED) > briefed.count(GUARDED)

    resumed = client.run(AGAIN, client.shell("echo haul"), LAST_WORD, resume=True).told(AGAIN)[-1]
    if kind is GeminiCli:
        # It restores its call of the subagent as it was made, with the opening that the subagent was given.
        resumed = re.sub(rf"{PART}\s+<echokeep-memory>.*?</echokeep-memory>", PART, resumed, flags=re.DOTALL)
    added = [resumed.count(text) - told[-1].count(text) for text in (WORK, OPENING, AT_COMMAND, AT_PROMPT)]
    assert added == [0, 0, 0, 1]

    (wiring,) = sandbox.json("doctor", code=None)["clients"]
    assert (wiring["name"], wiring["server"], wiring["hooks"]) == (kind.name, "current", "current")
    assert wiring["server_called_at"] and wiring["hooks_called_at"]
    check_history(sandbox, project)


def test_a_lesson_saved_in_one_client_reaches_another(sandbox, lessons):
    codex, claude = Codex(sandbox), ClaudeCode(sandbox)
    connect(claude)
    codex.run(WORK, codex.tool("memory_save", content=SAVED, confidence=0.2, when=["command:echo cliff"]))
    assert first_told(claude.run(WORK, claude.shell("echo cliff")).told(WORK), SAVED) == 1


def test_claude_code_searches_in_plan_mode(sandbox, lessons):
    client = ClaudeCode(sandbox)
    # Otherwise plan mode leaves the decision to a check on the maker's servers.
    write(client.settings / "settings.json", '{"useAutoModeDuringPlan": false}')
    connect(client)
    model = client.run(WORK, client.tool("memory_search", query="narwhals"), flags=["--permission-mode", "plan"])
    assert first_told(model.told(WORK), FOUND) == 1


def test_a_notification_of_claude_code_is_no_prompt(sandbox, lessons):
    client = connect(ClaudeCode(sandbox))
    model = client.run(WORK, *client.subagent(PART, run_in_background=True), others={PART: ["You can carry on."]})
    assert any("<task-notification>" in told and "You can carry on." in told for told in model.told(WORK))
    assert first_told(model.told(WORK), AT_PROMPT) is None


def test_a_command_in_the_sandbox_of_codex_says_what_to_do(sandbox):
    client = connect(Codex(sandbox))
    command = f"ECHOKEEP_HOME={sandbox.home.data_dir} {' '.join(ECHOKEEP)} search walrus"
    printed = client.run(WORK, client.shell(command)).told(WORK)[-1].rpartition(command)[2]
    assert "SOCKET_FORBIDDEN" in printed and "memory_search" in printed


def test_gemini_cli_is_not_allowed_the_tool_that_cannot_be_undone(sandbox):
    client = connect(GeminiCli(sandbox), "--tools", "auto,extra")
    offered = client.run(WORK).requests[0].tools
    assert "mcp_echokeep_memory_timeline" in offered and "mcp_echokeep_memory_merge_projects" not in offered
