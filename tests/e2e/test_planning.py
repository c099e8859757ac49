from daemon.mcp.tools.planning import TOOLS

NAMES = {tool.function.__name__ for tool in TOOLS}


def test_every_planning_tool_and_a_plan_that_outlives_its_session(sandbox):
    daemon = sandbox.start(sandbox.project)
    used = set()

    async def session(call, client):
        async def use(tool, **arguments):
            used.add(tool)
            return await call(tool, **arguments)

        idea = await use("icebox_add", title="Cache the index", priority="low")
        assert (await use("icebox_update", id=idea["id"], priority="high"))["priority"] == "high"
        assert [i["title"] for i in (await use("icebox_list"))["ideas"]] == ["Cache the index"]
        kept = await use("icebox_promote", id=idea["id"], steps=["Measure", "Build"])
        assert (await use("plan_update_step", id=kept["id"], step=1, status="done", note="40 ms"))["next_step"] == 2
        other = await use("plan_create", title="Rewrite it all", steps=["Start"])
        assert (await use("plan_close", id=other["id"]))["status"] == "abandoned"
        assert [plan["id"] for plan in (await use("plan_list"))["plans"]] == [kept["id"]]
        refused = await client.call_tool("plan_get", {"id": 99})
        assert refused.is_error and "PLAN_UNKNOWN" in refused.content[0].text
        assert not [tool for tool in (await client.list_tools()).tools if "delete" in tool.name]
        return await use("plan_get", id=kept["id"])

    plan = sandbox.mcp(session)
    assert used == NAMES
    daemon.stop()
    assert sandbox.json("plan", "get", plan["id"]) == plan


def test_a_setting_hides_the_planning_tools(sandbox):
    sandbox.configure(mcp={"planning_tools": False})

    async def session(call, client):
        return {tool.name for tool in (await client.list_tools()).tools}

    offered = sandbox.mcp(session)
    assert "memory_merge_projects" in offered and not offered & NAMES


def test_the_commands(sandbox):
    sandbox.start()
    assert "Idea 1 (open, high)" in sandbox.run("icebox", "add", "Cache [it]", "--priority", "HIGH").stdout
    assert sandbox.json("icebox", "update", 1, "--description", "on disk")["description"] == "on disk"
    assert "Measure" in sandbox.run("icebox", "promote", 1, "--step", "Measure", "--step", "Build").stdout
    assert "plan 1" in sandbox.run("icebox", "list", "--all").stdout
    assert "40 ms" in sandbox.run("plan", "step", 1, 1, "--status", "done", "--note", "40 ms").stdout
    assert sandbox.json("plan", "create", "Second")["steps"] == []
    assert "Outcome: enough" in sandbox.run("plan", "close", 1, "--outcome", "enough").stdout
    listed = sandbox.run("plan", "list", "--all").stdout
    assert "1/2" in listed and "Cache [it]" in listed and "Second" in listed
