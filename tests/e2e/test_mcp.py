import json
import subprocess

import pytest

from tests.support.sandbox import ECHOKEEP, echoes, entry, write


@pytest.fixture
def served(sandbox, project):
    write(echoes(project), "".join(entry(f"Walrus {n}", category="pattern", date=f"2026-06-0{n}") for n in (1, 2, 3)))
    write(sandbox.home.global_echoes / "MEMORY.md", entry("Walrus everywhere", domain="backend"))
    sandbox.start(project)
    sandbox.ask("doctor")


def test_runes_tools_answer_in_runes_keys(sandbox, project, served):
    async def session(call, client):
        page = await call(
            "echo_search", query="walrus", limit=2, layer="inscribed", role="reviewer", category="pattern"
        )
        assert [page[key] for key in ("total_count", "count", "offset", "limit", "has_more")] == [3, 2, 0, 2, True]
        first = page["entries"][0]
        keys = {
            "id",
            "source",
            "layer",
            "role",
            "date",
            "content_preview",
            "score",
            "line_number",
            "tags",
            "source_scope",
        }
        assert first.keys() >= keys
        assert (first["layer"], first["tags"][:6], first["source_scope"]) == ("inscribed", "Walrus", "project")
        rest = await call("echo_search", query="walrus", limit=500, offset=2)
        assert (rest["count"], rest["limit"], rest["has_more"]) == (1, 50, False)
        text = await call("echo_search", query="walrus", scope="all", domain="backend", response_format="markdown")
        assert (text["count"], "Walrus everywhere" in text["text"]) == (1, True)

        [details] = (await call("echo_details", ids=[first["id"], "unknown"]))["entries"]
        assert (details["full_content"], details["file_path"]) == (f"About {first['tags']}.", str(echoes(project)))
        assert (await call("echo_details", ids=[first["id"]], scope="global"))["entries"] == []
        used = await call("echo_record_access", entry_ids=[first["id"]], query="walrus")
        assert used == {"recorded": 1, "entry_ids": [first["id"]], "scope": "project"}

        stats = await call("echo_stats", scope="all")
        assert stats["global"]["total_entries"] == 1
        assert stats["project"].pop("last_indexed")
        assert stats["project"] == {
            "total_entries": 3,
            "by_layer": {"inscribed": 3},
            "by_role": {"reviewer": 3},
            "by_category": {"pattern": 3},
            "archived_count": 0,
        }
        reindexed = await call("echo_reindex")
        assert (reindexed["entries_indexed"], reindexed["roles"], reindexed["time_ms"] >= 0) == (3, ["reviewer"], True)

        ids = [e["id"] for e in page["entries"]]
        group = await call("echo_upsert_group", entry_ids=ids, group_id="tusks", similarities=[0.9, 0.8])
        assert group == {"group_id": "tusks", "memberships": 2, "entry_ids": ids}
        assert [link["id"] for link in (await call("memory_get", id=ids[0]))["links"]] == ids[1:]

    sandbox.mcp(session)


def test_the_memory_tools(sandbox, project, served):
    async def session(call, client):
        started = await call("memory_session_start")
        assert "Walrus everywhere" in started["text"]
        old = await call("memory_save", content="Uploads are retried twice.", title="Uploads", tags=["net"])
        new = await call("memory_save", content="Uploads are never retried.", confidence="inferred")
        assert ([near["id"] for near in new["nearest"]], new["entry"]["confidence"]) == ([old["id"]], 0.7)
        assert (await call("memory_link", source=new["id"], target=old["id"], kind="contradicts"))["changed"]
        [found] = (await call("memory_search", query="twice", explain=True))["results"]
        assert (found["id"], found["explain"]["coverage"]) == (old["id"], 1)
        assert new["id"] in found["warnings"][0]
        assert (await call("memory_context", query="twice", max_tokens=200))["ids"] == [new["id"], old["id"]]
        assert (await call("memory_get", id=old["id"]))["tags"] == ["net"]
        assert (await call("memory_related", id=old["id"]))["nearest"][0]["id"] == new["id"]

        [middle] = (await call("memory_timeline", since="2026-06-02", until="2026-06-02"))["entries"]
        around = await call("memory_timeline", id=middle["id"], limit=3)
        assert [e["title"] for e in around["entries"]] == ["Walrus 1", "Walrus 2", "Walrus 3"]
        why = await call("memory_debug", id=old["id"], query="twice")
        assert (why["rule"], why["rank"], why["score"]["keyword"]) == ("first_layer", 1, 1)
        assert (await call("memory_debug", id=old["id"], query="lunch"))["verdict"] == "below the relevance floor"
        assert (await call("memory_request_verify", id=old["id"], reason="seen twice"))["requested"]
        assert not (await call("memory_get", id=old["id"]))["verified"]

        for saved in (1, 0):
            captured = await call("memory_capture_passive", content="## Key Learnings\n1. Tusks grow all year round\n")
            assert (captured["extracted"], captured["saved"]) == (1, saved)
        ended = await call("memory_session_end", summary="Looked into narwhals.", session_id=started["session_id"])
        assert (await call("memory_search", query="narwhals"))["results"][0]["id"] == ended["id"]
        assert (await call("memory_stats"))["by_tier"]["observations"] == 2

        failed = await client.call_tool("memory_get", {"id": "0000"})
        assert (failed.is_error, "ENTRY_UNKNOWN" in failed.content[0].text) == (True, True)
        names = [tool.name for tool in (await client.list_tools()).tools]
        assert not [name for name in names if any(word in name for word in ("delete", "forget", "reject"))]

    sandbox.mcp(session)


def test_the_server_works_with_no_daemon(sandbox):
    async def session(call, client):
        saved = await call("memory_save", content="A walrus sleeps upright.")
        assert [e["id"] for e in (await call("echo_search", query="walrus"))["entries"]] == [saved["id"]]

    sandbox.mcp(session)


def test_twenty_editor_sessions_leave_no_process_behind(sandbox, project, served):
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "editor", "version": "1"}}
    request = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}) + "\n"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    for _ in range(4):
        servers = [subprocess.Popen([*ECHOKEEP, "mcp"], cwd=project, env=sandbox.env, **pipes) for _ in range(5)]
        for server in servers:
            server.stdin.write(request)
            server.stdin.flush()
            assert json.loads(server.stdout.readline())["result"]["serverInfo"]["name"] == "echokeep"
            server.communicate(timeout=60)
            assert server.returncode == 0
