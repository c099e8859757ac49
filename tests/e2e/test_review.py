import json
import os
import pty
import subprocess

from tests.e2e.test_commands import on_terminal
from tests.support.sandbox import ECHOKEEP, commit_all, echoes, entry, git, wait_until, write

ENTRIES = "".join(
    entry(text[:12], text, tier="Notes")
    for text in ("Merge freeze until 2020-01-01", "Tests use SQLite only.", "Decision changed: tests use Postgres.")
)


def test_the_daemon_notices_by_itself_and_a_script_can_decide(sandbox, project):
    daemon = sandbox.start(project)
    wait_until(lambda: daemon.events("job.finished", job="consolidate"))
    write(echoes(project), ENTRIES)
    wait_until(lambda: daemon.events("job.finished", job="consolidate", changed=2))
    reversal, expired = sandbox.json("review")["suggestions"]
    assert (reversal["kind"], expired["kind"]) == ("reversal", "expired")
    assert sandbox.json("review", "--accept", reversal["id"], code=1)["error"]["code"] == "CONFIRMATION_NEEDED"
    sandbox.run("review", "--accept", reversal["id"], "--dismiss", "s99", "--yes", code=1)
    reply = sandbox.json("review", "--accept", reversal["id"], "--dismiss", expired["id"], "--yes")
    assert [each["suggestion"]["state"] for each in reply["decided"]] == ["accepted", "dismissed"]
    assert sandbox.ask("suggestions.list", project=project)["total"] == 0


def test_one_key_answers_each_question(sandbox, project):
    write(echoes(project), ENTRIES)
    sandbox.start(project)
    wait_until(lambda: sandbox.ask("suggestions.list", project=project)["total"] == 2)
    assert on_terminal(sandbox, "review", typed="skip\nq\n")[0] == 0
    ours, theirs = pty.openpty()
    process = subprocess.Popen(
        [*ECHOKEEP, "review"], cwd=project, env=sandbox.env, stdin=theirs, stdout=theirs, stderr=theirs
    )
    for key in (b"a", b"d"):
        drawn = b""
        while b"[q]uit: " not in drawn:
            drawn += os.read(ours, 4096)
        os.write(ours, key)
    assert process.wait(60) == 0
    os.close(ours)
    os.close(theirs)
    decided = {each["kind"]: each["state"] for each in sandbox.json("review", "--decided")["suggestions"]}
    assert decided == {"reversal": "accepted", "expired": "dismissed"}


def test_an_agent_gets_its_batch_over_mcp_and_cannot_search_everywhere(sandbox, project):
    write(echoes(project), ENTRIES)
    sandbox.start(project)

    async def session(call, client):
        (message,) = (await client.get_prompt("tend")).messages
        batch = json.loads(message.content.text.rpartition("\n")[2])
        assert (await client.call_tool("memory_search", {"query": "tests", "scope": "everywhere"})).is_error
        return await call("memory_tend", advice={batch["suggestions"][0]["id"]: "It is right."})

    wait_until(lambda: sandbox.ask("suggestions.list", project=project)["total"] == 2)
    assert sandbox.mcp(session)["advice"] == 1


def test_several_ids_are_all_looked_up_before_any_verdict(sandbox, project):
    write(echoes(project), ENTRIES)
    sandbox.start(project)
    entries = wait_until(lambda: sandbox.ask("list", project=project)["entries"])
    ids = [each["id"] for each in entries[:2]]
    sandbox.run("deprecate", *ids, "ffffffff", "--yes", code=1)
    assert len(sandbox.json("elevate", *ids, "--scope", "general")["elevated"]) == 2
    assert [each["state"] for each in sandbox.json("deprecate", *ids, "--yes")["entries"]] == ["deprecated"] * 2


def test_echokeeps_own_trace_is_never_put_before_a_person(sandbox, project):
    git(project, "init", "-q")
    write(project / "src/pool.py", "SIZE = 1\n")
    commit_all(project)
    sandbox.start(project)
    sandbox.ask(
        "hook.event", event="post-tool-use", project=project, session="one", edits=[[project / "src/pool.py", ""]]
    )
    wait_until(lambda: sandbox.ask("list", project=project)["entries"])
    sandbox.ask("job.run", name="stale")
    (project / "src/pool.py").unlink()
    commit_all(project)
    assert [each["kind"] for each in sandbox.json("stale")["entries"]] == ["session"]
    assert sandbox.json("review")["stale"] == []
