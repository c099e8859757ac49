"""Uses every command, tool and hook once, and leaves every kind of thing in the store.

Recordings are keyed by these command lines, so add steps and leave the existing ones as they are.
"""

from typing import Any

import anyio
from mcp import Client, StdioServerParameters

from scripts.release import interface, samples
from scripts.release.machine import Machine

# These change nothing, and answer from what is stored.
READINGS = (
    "list --scope all",
    "conflicts",
    "review",
    "stale",
    "audit --scope all --limit 1000",
    "plan list --all",
    "icebox list --all",
    "signal list --all",
    "flame outcome --team rune-work-1 --task t1",
    "flame stats",
    "blame",
    "code callers size",
)


def take(machine: Machine) -> None:
    """The machine's daemon is running."""
    samples.write_files(machine)
    machine.run("project add")
    ids = {entry["title"]: entry["id"] for entry in machine.run("list")["entries"]}
    _code(machine)
    _memory(machine, ids)
    _planning(machine)
    _agent_teams(machine)
    _beetl(machine)
    _hooks(machine)
    anyio.run(_tools, machine, ids)
    _operating(machine)
    for line in READINGS:
        machine.run(line)


def _code(machine: Machine) -> None:
    for line in ("crawl --dry-run", "crawl", "stale", "code find size", "code deps src/retry.py", "ask retry budgets"):
        machine.run(line)
    machine.run("code impact src/pool.py")


def _memory(machine: Machine, ids: dict[str, str]) -> None:
    run = machine.run
    old = run("save 'Releases go out on Monday.' --title Releases --tag process --topic-key day")["id"]
    run("save 'Releases go out on Tuesday.' --title 'Release day' --supersedes {}", old)
    run("verify {} --yes", ids["Retry budgets"])
    run("reject {} --reason 'We use spaces' --yes", ids["Tabs"])
    run("save 'Indent with tabs.'", code=1)
    run("deprecate {} --reason 'Now pytest' --yes", ids["Old runner"])
    run("verify {} --yes", ids["Staging"])
    run("undo {} --yes", ids["Staging"])
    run("forget {}", ids["Ledger"], code=1)
    run("forget {} --yes", ids["Ledger"])
    run("link {} contradicts {}", ids["Cache keys"], ids["Cache scope"])
    for kind in ("related", "supports", "elaborates"):
        run(f"link {{}} {kind} {{}}", ids["Pool size"], ids["Retry budgets"])
    run("show {}", ids["Retry budgets"])
    run("show ffffffffffff", code=1)
    run("list --no-such-flag", code=2)
    run("search retry budgets --explain")
    run("context pool size")
    run("elevate --scope backend")
    run("elevate --scope backend --select 1 --yes")
    machine.write("shop/.rune/echoes/reviewer/MEMORY.md", samples.echoes(without=("Removed",)))
    run("project add")


def _planning(machine: Machine) -> None:
    for line in (
        "icebox add 'Add jitter' --description 'To the retries' --priority high",
        "icebox add 'Drop the cache'",
        "icebox update 2 --priority low",
        "icebox promote 1 --step Measure --step Change",
        "plan step 1 1 --status done --note Measured",
        "plan create 'Move to UTC' --step Migrate",
        "plan close 2 --outcome 'Not needed'",
        "plan get 1",
    ):
        machine.run(line)


def _agent_teams(machine: Machine) -> None:
    run, task = machine.run, "--team rune-work-1 --task t1"
    run(f"flame declare {task}", stdin=samples.ASSUMPTIONS)
    run(f"flame outcome {task} 1 violated --note 'The id is ignored'")
    run(f"flame score report.md {task} --criteria criteria.md")
    run(f"flame outcome {task} --complete")
    run("flame protocol")
    run("levelset check !ADMIN/LEVELSET-alpha.md")
    run("levelset check criteria.md", code=1)
    run("levelset synthesize")
    run("levelset anchor !ADMIN/LEVELSET-alpha.md --agent alpha")
    run("levelset enable")
    run("levelset disable")
    run("levelset new gamma --tier 1 --role builder")
    sent = run("signal send BLOCK 'Need the schema' --to beta --from alpha")
    run("signal ack {} --by beta", sent["signals"][0]["id"])


def _beetl(machine: Machine) -> None:
    for line in ("init --yes", "enable", "sync", "status", "report", "repair"):
        machine.run(f"global {line}")
    machine.run("blame --global")
    machine.write("shop/.beetl/sessions/s1.json", samples.bug_session("s1", surface="login"))
    machine.run("project add")
    for line in ("accept s1 --reason Corrected --yes", "purge", "disable"):
        machine.run(f"global {line}")


def _hooks(machine: Machine) -> None:
    edit = {"tool_name": "Edit", "tool_input": {"file_path": "src/retry.py"}}
    for event in ("session-start", "user-prompt-submit"):
        # On a busy machine a hook may give up, silently, after a second.
        for attempt in range(10):
            if machine.hook(event, session_id=f"{event}-{attempt}", prompt="Do retry budgets belong to the caller?"):
                break
    machine.hook("pre-tool-use", **edit)
    machine.hook("post-tool-use", **edit)
    machine.hook("task-completed", task_id="t1")
    machine.hook("session-end", session_id="session-start-0")
    events = machine.spawn(["hook", "unknown"]).stderr.partition("one of ")[2]
    machine.seen["hook events"] = set(events.strip().split(", "))


async def _tools(machine: Machine, ids: dict[str, str]) -> None:
    program, *arguments = machine.executable
    server = StdioServerParameters(command=program, args=[*arguments, "mcp"], env=machine.env, cwd=machine.project)
    async with Client(server) as client:

        async def call(tool: str, /, **arguments: object) -> Any:
            result = await client.call_tool(tool, arguments)
            if result.is_error:
                raise RuntimeError(f"the tool {tool} failed: {result.content}")
            machine.seen[f"tool reply: {tool}"].update(interface.shape(result.structured_content))
            return result.structured_content

        for tool in (await client.list_tools()).tools:
            machine.seen[f"tool: {tool.name}"] = interface.tool(tool.input_schema)
        retry, pool, task = ids["Retry budgets"], ids["Pool size"], {"team": "rune-work-1", "task": "t2"}
        await call("memory_save", content="The pool size is capped at eight.", title="Pool cap", tags=["pool"])
        await call("memory_search", query="retry budgets", explain=True)
        await call("memory_context", query="retry budgets")
        await call("memory_get", id=retry)
        await call("memory_related", id=pool)
        await call("memory_timeline")
        await call("memory_stats")
        await call("memory_capture_passive", content="Lesson: a pipe hides the exit code of the tests.")
        await call("memory_session_start", goal="retry budgets")
        await call("memory_session_end", summary="Added backoff; jitter is still open.", session_id="session-3")
        await call("memory_debug", id=retry, query="retry budgets")
        await call("memory_link", source=ids["Staging"], target=pool, kind="related")
        await call("memory_request_verify", id=pool, reason="Seen twice")
        await call("echo_search", query="retry budgets")
        await call("echo_search", query="retry budgets", response_format="markdown")
        await call("echo_details", ids=[retry])
        await call("echo_reindex")
        await call("echo_stats")
        await call("echo_stats", scope="all")
        await call("echo_record_access", entry_ids=[pool])
        await call("echo_upsert_group", entry_ids=[retry, ids["Staging"]])
        await call("code_find", name="size")
        await call("code_callers", symbol="size")
        await call("code_deps", path="src/retry.py")
        await call("code_impact", target="src/pool.py")
        await call("ask", question="retry budgets")
        await call("flame_declare", assumptions=samples.ASSUMPTIONS, **task)
        await call("flame_outcome", number=1, outcome="held", **task)
        await call("flame_score", report="report.md", criteria="criteria.md", **task)
        await call("icebox_add", title="Shard the queue")
        await call("icebox_update", id=3, description="By customer")
        await call("icebox_list")
        await call("icebox_promote", id=3)
        await call("plan_create", title="Upgrade", steps=["Read the notes"])
        await call("plan_update_step", id=4, step=1, status="done")
        await call("plan_get", id=4)
        await call("plan_list")
        await call("plan_close", id=4)
        sent = await call("signal_send", type="DISCOVERY", subject="The pool is capped", sender="alpha")
        await call("signal_list")
        await call("signal_ack", id=sent["signals"][0]["id"], by="beta")
        machine.run("project discover {} --add", machine.root / "moved")
        await call("memory_merge_projects", source="../moved")


def _operating(machine: Machine) -> None:
    for line in (
        "project merge ../moved . --dry-run",
        "project remove ../moved",
        "project hooks on",
        "project list",
        "setup --dry-run --no-service",
        "service install --print --platform systemd",
        "gc --dry-run",
        "gc",
        "compact --dry-run",
        "job run decay",
        "job list",
        "queue list --confirmed",
        "queue retry",
        "stats",
        "status",
        "logs --event daemon.ready",
        "backup",
        "backup --list",
        "export ../export.jsonl",
        "import ../export.jsonl --dry-run",
    ):
        machine.run(line)
    machine.write("shop/src/pool.py", "def size(workers):\n    return 2 * workers\n")
    machine.commit_sources()
    machine.run("crawl")
    machine.run("job run stale")
    machine.run("stale")
    machine.run("doctor")


def share(machine: Machine, teammate: Machine, *, url: str, teammate_url: str) -> None:
    """Both projects are registered. The server is empty, and the teammate's role on it is `dev-b`."""
    machine.run("team init {}", url)
    machine.run("team enable --name shop")
    machine.run("team grant dev-b")
    teammate.run("save 'Invoices are numbered without gaps.' --title Invoices")
    teammate.run("team init {}", teammate_url)
    teammate.run("team enable --name shop")
    for line in ("sync", "repair", "revoke dev-b", "status"):
        machine.run(f"team {line}")
    teammate.run("team disable")
