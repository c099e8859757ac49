from tests.support.sandbox import echoes, entry, wait_until, write


def test_an_agent_previews_and_applies_a_merge_and_the_model_follows(sandbox, model):
    old = sandbox.root / "old"
    write(echoes(old), entry("Shared") + entry("Felines", "The kitten sleeps on the sofa all afternoon."))
    write(echoes(sandbox.project), entry("Shared"))
    sandbox.start(old, sandbox.project)
    by_meaning = "cat napping couch"
    wait_until(lambda: sandbox.titles(by_meaning, project=old))

    async def session(call, client):
        preview = await call("memory_merge_projects", source="../old")
        assert sandbox.titles(by_meaning) == []
        return preview, await call("memory_merge_projects", source=str(old), apply=True)

    preview, applied = sandbox.mcp(session)
    assert preview == {"source": str(old), "target": str(sandbox.project), "moved": 1, "merged": 1, "applied": False}
    assert applied == preview | {"applied": True}
    assert wait_until(lambda: sandbox.titles(by_meaning)) == ["Felines"]
    assert [project["path"] for project in sandbox.ask("project.list")["projects"]] == [str(sandbox.project)]
