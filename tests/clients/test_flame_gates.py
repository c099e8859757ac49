"""Both Inner Flame gates, in the real clients."""

import pytest

from tests.support.clients import ClaudeCode, Codex, GeminiCli, Opencode, connect
from tests.support.flame import ASSUMED, TEAM, declaration, kept_file, report, sources, start_run, task_file
from tests.support.sandbox import write

LEAD, TASK = "Have the retries written.", "Write the retries now."


@pytest.fixture(autouse=True)
def run(project):
    sources(project)
    start_run(project, t1="smith-1")


def careless_worker(client, declaring=None):
    """Writes before it has declared, and stops before it has reported. It corrects each once it is refused."""
    project = client.project

    def report_if_refused(request):
        if "Inner Flame: task t1 is not complete" in request.text:
            write(task_file(project), report())
        return "Now it is finished."

    return [
        client.write("early.py", "x = 1\n"),
        declaring or client.tool("flame_declare", team=TEAM, task="t1", assumptions=declaration()),
        client.write("late.py", "x = 1\n"),
        "It is finished.",
        report_if_refused,
    ]


def assert_first_write_was_refused(project, told):
    assert f"--team {TEAM} --task t1" in told[1]
    assert [file.name for file in project.glob("*.py")] == ["late.py"]


def assert_both_gates_held(project, told):
    assert_first_write_was_refused(project, told)
    assert "is not complete" in told[4] and len(told) == 5
    assert kept_file(project).exists()


def test_a_named_subagent_of_claude_code(sandbox, project):
    client = connect(ClaudeCode(sandbox))
    model = client.run(LEAD, *client.subagent(TASK, name="smith-1"), others={TASK: careless_worker(client)})
    assert_both_gates_held(project, model.told(TASK))


@pytest.mark.parametrize("mode", ["tmux", "in-process"])
def test_a_teammate_of_claude_code(sandbox, project, mode):
    client = connect(ClaudeCode(sandbox))
    spawn = client.subagent(TASK, name="smith-1", run_in_background=True)
    # On a terminal Claude Code does not wait for MCP servers, and this model is quicker than any real one.
    lines = "".join(f"- [ASSUMPTION-{number}]: {text}\n" for number, text in enumerate(ASSUMED, 1))
    worker = careless_worker(client, client.write(task_file(project), lines))
    model = client.run_team(LEAD, *spawn, others={TASK: worker}, mode=mode, until=kept_file(project))
    assert_both_gates_held(project, model.told(TASK))


@pytest.mark.parametrize("kind", [Codex, GeminiCli, Opencode], ids=lambda kind: kind.name)
def test_a_run_that_is_given_its_task(sandbox, project, kind):
    client = connect(kind(sandbox))
    told = client.run(TASK, *careless_worker(client), env={"ECHOKEEP_TEAM": TEAM, "ECHOKEEP_TASK": "t1"}).told(TASK)
    # A plugin cannot keep opencode from stopping.
    (assert_first_write_was_refused if kind is Opencode else assert_both_gates_held)(project, told)
