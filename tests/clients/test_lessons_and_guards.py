from tests.support.clients import ClaudeCode
from tests.support.sandbox import write


def test_claude_code_is_reminded_stopped_and_told_no_rule_twice(sandbox, project):
    client = ClaudeCode(sandbox)
    write(project / "AGENTS.md", "- Never paint the walrus.\n")
    write(project / "api/AGENTS.md", "- Tusks are counted first.\n  **When**: `command:echo tusks`\n")
    sandbox.json("setup", "--yes")
    sandbox.start()
    saved = sandbox.json("save", "Nothing is left on the floe.", "--when", "command:touch floe")
    sandbox.json("guard", saved["id"], "always", "--yes")
    model = client.run("Go on.", client.shell("echo tusks"), client.shell("touch floe"), "Done.")
    first, reminded, stopped = model.told("Go on.")
    assert first.count("Never paint the walrus.") == 1
    assert "Tusks are counted" not in first and "Tusks are counted" in reminded
    assert "Stopped by a guard" in stopped and not (project / "floe").exists()
