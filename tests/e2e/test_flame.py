"""Inner Flame through the real executable, with hook input as Claude Code's hooks reference gives it."""

import json
import socket

import pytest

from daemon.protocol import address
from tests.support.flame import ASSUMED, TEAM, declaration, kept_file, report, sources, start_run, task_file
from tests.support.sandbox import commit_all, git, wait_until, write

GIVEN = {"ECHOKEEP_TEAM": TEAM, "ECHOKEEP_TASK": "t1"}
LINES = "".join(f"- [ASSUMPTION-{number}]: {text}\n" for number, text in enumerate(ASSUMED, 1))


def writing(sandbox, file="src/retry.py", agent="smith-1", tool="Write", **more):
    """What the hook prints: None, or its `hookSpecificOutput`."""
    done = sandbox.hook(
        "pre-tool-use",
        hook_event_name="PreToolUse",
        transcript_path=f"/transcripts/abc/subagents/{agent}/log.jsonl" if agent else "/transcripts/abc.jsonl",
        permission_mode="default",
        tool_name=tool,
        tool_input={"file_path": str(sandbox.project / file), "content": "x"},
        tool_use_id="toolu_01",
        **more,
    )
    return json.loads(done.stdout)["hookSpecificOutput"] if done.stdout else None


def completing(sandbox, code=0, **more):
    payload = {"task_id": "t1", "task_subject": "Retries", "teammate_name": "smith-1", "team_name": "session-a1b2c3d4"}
    payload = {key: value for key, value in (payload | more).items() if value is not None}
    done = sandbox.hook("task-completed", code, hook_event_name="TaskCompleted", **payload)
    assert not done.stdout
    return done.stderr


@pytest.mark.parametrize("daemon", [True, False])
def test_a_task_from_its_first_write_to_the_next_tasks_warning(sandbox, project, daemon):
    sources(project)
    start_run(project, t1="smith-1", t2="smith-1")
    write(project / "json.py", "raise SystemExit('a module of the project was imported')")
    if daemon:
        sandbox.start(project)

    denial = writing(sandbox)
    assert f"--team {TEAM} --task t1" in denial.pop("permissionDecisionReason")
    assert denial == {"hookEventName": "PreToolUse", "permissionDecision": "deny"}
    sandbox.run("flame", "declare", "--team", TEAM, "--task", "t1", stdin="\ufeff" + declaration())
    assert (project / "tmp/.rune-signals" / TEAM / "t1.assumption-gate-done").exists()
    assert writing(sandbox, tool="Edit") is None
    sandbox.run("flame", "outcome", "1", "violated", "--note", "A retry charged twice", env=GIVEN)

    write(task_file(project), report().replace("src/retry.py:3", "src/invented.py:3"))
    refusal = completing(sandbox, code=2)
    assert "## Completeness Score" in refusal and "src/invented.py:3 is cited" in refusal
    assert not kept_file(project).exists()
    write(task_file(project), report())
    assert completing(sandbox) == completing(sandbox) == ""
    assert kept_file(project).read_text().count("\n## ") == 3

    assert "--task t2" in writing(sandbox)["permissionDecisionReason"]
    assert writing(sandbox, task_file(project, "t2")) is None
    write(task_file(project, "t2"), LINES)
    warning = writing(sandbox)
    assert warning.keys() == {"hookEventName", "additionalContext"}
    assert "A retry charged twice" in warning["additionalContext"]
    assert writing(sandbox) is None
    (team,) = sandbox.json("flame", "stats")["teams"]
    assert (team["scores"], team["ok"], team["violated"]) == (3, 2, 1)


def test_whoever_is_not_gated_passes_without_asking_anyone(sandbox, project):
    start_run(project, t1="smith-1", t2="smith-2", t3="team-lead")
    write(project / "tmp/.rune-signals" / TEAM / ".assumption-gate-passed-t2", "")
    for agent in (None, "team-lead", "explorer", "smith-2"):
        assert writing(sandbox, agent=agent) is None
    assert writing(sandbox, tool="Read") is None
    assert writing(sandbox, env=GIVEN | {"ECHOKEEP_TEAM": "docs-crew"}) is None
    assert writing(sandbox, env=GIVEN | {"ECHOKEEP_TASK": "../../t1"}) is None
    assert completing(sandbox, teammate_name=None) == completing(sandbox, teammate_name="explorer") == ""
    assert completing(sandbox, team_name="my-project") == ""
    start_run(project, "completed")
    assert writing(sandbox) is None
    assert not sandbox.home.store.exists()


def test_a_hook_imports_the_standard_library_only(sandbox):
    done = sandbox.hook(
        "pre-tool-use", tool_name="Write", tool_input={"file_path": "a"}, env=GIVEN | {"PYTHONPROFILEIMPORTTIME": "1"}
    )
    assert "deny" in done.stdout and "echokeep.features.flame.roster" in done.stderr
    assert not any(name in done.stderr for name in ("pydantic", "structlog", "sqlalchemy", "typer", "yaml"))


def test_the_run_is_found_from_a_subfolder_and_a_worktree(sandbox, project):
    sources(project)
    commit_all(project)
    git(project, "worktree", "add", "-q", worktree := project.parent / "worktree")
    start_run(project)
    sandbox.start(project)
    for folder in (project / "src", worktree):
        assert writing(sandbox, cwd=str(folder))["permissionDecision"] == "deny"
    sandbox.ask("flame.declare", project=worktree, team=TEAM, task="t1", assumptions=declaration())
    assert writing(sandbox) is None
    write(worktree / "src/new.py", "x = 1\n")
    write(task_file(project), report("It is in src/new.py:1."))
    assert completing(sandbox, cwd=str(worktree), task_id="41") == ""
    assert kept_file(project).exists()


def test_each_kind_of_completion(sandbox, project):
    sources(project)
    sandbox.start(project)
    review = {"team_name": "rune-review-5", "teammate_name": "warden"}
    assert "tmp/reviews/5/warden.md" in completing(sandbox, code=2, **review)
    write(project / "tmp/reviews/5/warden.md", b"caf\xe9")
    assert "line 1 is not UTF-8" in completing(sandbox, code=2, **review)
    write(project / "tmp/reviews/5/warden.md", report())
    described = "Do it.\nAcceptance criteria:\n- Logs are rotated daily"
    assert "not addressed: Logs are rotated daily" in completing(sandbox, code=2, task_description=described, **review)
    assert completing(sandbox, **review) == ""
    assert completing(sandbox, team_name=TEAM, teammate_name="team-lead") == ""
    assert "no subject" in completing(sandbox, code=2, task_subject=" ")
    assert "task t1 is not complete" in completing(sandbox, code=2, teammate_name=None, task_id="9", env=GIVEN)


@pytest.mark.parametrize(
    "settings", [{"teams": ["crew-*"]}, {"assumption_gate": False, "completion_gate": False}, None]
)
def test_the_settings_and_the_projects_switch_are_honoured(sandbox, settings):
    if settings:
        sandbox.configure(flame=settings)
    else:
        sandbox.run("project", "add")
        sandbox.run("project", "hooks", "off")
    assert writing(sandbox, env=GIVEN) is None
    assert completing(sandbox, env=GIVEN) == ""


def test_a_team_named_in_the_settings_is_gated(sandbox):
    sandbox.configure(flame={"teams": ["crew-*"]})
    assert writing(sandbox, env=GIVEN | {"ECHOKEEP_TEAM": "crew-a"})["permissionDecision"] == "deny"


@pytest.mark.parametrize("fault", ["settings", "store", "silence"])
def test_a_fault_of_ours_blocks_nobody(sandbox, fault):
    with socket.socket(socket.AF_UNIX) as mute:
        if fault == "settings":
            sandbox.configure(limits={"misspelt": 1})
        elif fault == "store":
            write(sandbox.home.store, "not a database" * 100)
        else:
            with address(sandbox.home.socket) as name:
                mute.bind(name)
            mute.listen()
        assert writing(sandbox, env=GIVEN) is None
        if fault != "silence":
            assert completing(sandbox, env=GIVEN).startswith("echokeep hook: ")


def test_the_commands_exit_codes_and_json(sandbox, project):
    sources(project)
    sandbox.start(project)
    refused = sandbox.json("flame", "declare", stdin=declaration("Only one"), env=GIVEN, code=1)
    assert refused["error"]["code"] == "DECLARATION_REFUSED"
    write(project / "criteria.md", "- Logs are rotated daily\n")
    write(project / "report.md", report())
    assert "- **Overall**: 1 (meets" in sandbox.run("flame", "score", "report.md", "--team", TEAM).stdout
    low = sandbox.json("flame", "score", "report.md", "--team", TEAM, "--criteria", "criteria.md", code=1)
    assert {key: low[key] for key in ("ok", "score", "met", "partial", "missing")} == {
        "ok": False, "score": 0.6, "met": [], "partial": [], "missing": ["Logs are rotated daily"],
    }  # fmt: skip
    assert TEAM in sandbox.run("flame", "stats").stdout
    assert "Forger:" in sandbox.run("flame", "protocol", "--role", "forger").stdout


def test_the_mcp_tools(sandbox, project):
    sources(project)
    write(project / "report.md", report())
    sandbox.start(project)

    async def session(call, client):
        items = [{"assumption": text, "basis": "Read it", "risk_if_wrong": "Rework"} for text in ASSUMED]
        refused = await client.call_tool("flame_declare", {"team": TEAM, "task": "t1", "assumptions": items[:2]})
        assert refused.is_error and "at least 3" in refused.content[0].text
        await call("flame_declare", team=TEAM, task="t1", assumptions=items)
        await call("flame_declare", team=TEAM, task="t2", assumptions=declaration())
        recorded = await call("flame_outcome", team=TEAM, task="t1", number=2, outcome="HELD")
        assert recorded["assumptions"][1]["outcome"] == "HELD"
        assert (await call("flame_score", report="report.md", team=TEAM))["score"] == 1

    sandbox.mcp(session)
    assert writing(sandbox, env=GIVEN) is None


def test_the_model_finds_a_violated_assumption_in_other_words(model, sandbox, project):
    sandbox.start(project)
    task = {"project": project, "team": TEAM, "task": "t1"}
    sandbox.ask("flame.declare", **task, assumptions=declaration())
    sandbox.ask("flame.outcome", **task, number=2, outcome="violated", complete=True)

    def embedded():
        reply = sandbox.ask("search", project=project, query="orders", record=False)
        return reply["mode"] == "hybrid" and not reply["pending"]

    wait_until(embedded)
    reworded = declaration("Fonts load from disk", "Order dates are stored in the GMT time zone", "Tabs are allowed")
    reply = sandbox.ask("flame.declare", **task | {"task": "t2"}, assumptions=reworded)
    assert [(one["number"], one["entry"]["title"]) for one in reply["resembles"]] == [
        (2, f"Violated assumption: {ASSUMED[1]}")
    ]
