from tests.support.sandbox import commit_all, echoes, entry, wait_until, write


def test_commands_tools_and_the_schedule(sandbox, project):
    write(project / "app/money.py", "def add_cents(a, b):\n    return a + b\n")
    write(project / "app/cart.py", "from app.money import add_cents\ndef total():\n    return add_cents(1, 2)\n")
    write(echoes(project), entry("Rounding", "add_cents never rounds."))
    commit = commit_all(project)
    sandbox.configure(code={"crawl_seconds": 0.3, "stale_seconds": 0.3})
    assert sandbox.json("crawl", "--auto")["parsed"] == 2
    sandbox.start()
    done = sandbox.run("code", "callers", "money.py:add_cents", cwd=project / "app")
    assert "app/cart.py:3  total" in done.stdout
    assert commit[:12] in done.stderr
    assert "Rounding" in sandbox.run("code", "impact", "add_cents").stdout

    async def session(call, client):
        assert (await call("code_find", name="cents"))["commit"] == commit
        assert (await call("code_callers", symbol="add_cents"))["callers"][0]["caller"] == "total"
        assert (await call("code_deps", path="app/cart.py"))["imports"][0]["path"] == "app/money.py"
        assert (await call("code_impact", target="app/money.py"))["affected"][0]["path"] == "app/cart.py"
        assert "[app/money.py:1]" in (await call("ask", question="does add_cents round?"))["answer"]

    sandbox.mcp(session)
    write(project / "app/money.py", "")
    commit = commit_all(project)
    wait_until(lambda: any(found["stale"] for found in sandbox.ask("list", project=project)["entries"]))
    wait_until(lambda: sandbox.ask("code.find", project=project, name="cents")["commit"] == commit)
    assert f"was deleted in commit {commit[:12]}" in sandbox.run("stale").stdout
