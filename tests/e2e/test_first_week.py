"""What the README and "Your first week" show is what the product prints."""

import json
import re
import shlex
from pathlib import Path

from tests.e2e.test_commands import on_terminal
from tests.e2e.test_manual import blocks
from tests.support.sandbox import REPOSITORY, wait_until, write

ID = r"\b[0-9a-f]{12}\b"
ANSWERS = {"setup": "y\n" * 6, "guard": "y\n", "review": "a\n"}


def shown_in(shown, printed):
    """`…` stands for any text, and an id for any id. Returns the real id for each one that is shown."""
    pattern = ".*?".join(re.sub(ID, lambda _: f"({ID})", re.escape(part.strip())) for part in shown.split("…"))
    found = re.search(pattern, printed, re.DOTALL)
    assert found, f"shown:\n{shown}\nprinted:\n{printed}"
    return dict(zip(re.findall(ID, shown), found.groups(), strict=True))


def test_the_first_week_goes_as_shown(sandbox, project):
    page = REPOSITORY / "docs/first-week.md"
    write(project / "AGENTS.md", blocks(page, "markdown")[0])
    (Path(sandbox.env["HOME"]) / ".claude").mkdir()
    sandbox.start()
    steps = re.findall(r"^\$ echokeep (.*)\n([^$]*)", "".join(blocks(page, "console")), re.MULTILINE)
    assert len(steps) > 8
    ids = {}
    for line, shown in steps:
        words = [ids.get(word, word) for word in shlex.split(line)]
        # The service would be the real user's.
        extra = ["--no-service"] if words == ["setup"] else []
        code, drawn = on_terminal(sandbox, *words, *extra, typed=ANSWERS.get(words[0], ""))
        assert code == 0, drawn
        printed = re.sub(r"\x1b\[[\d;?]*[A-Za-z]|\r", "", drawn).replace(str(project), "/home/me/shop")
        ids |= shown_in(shown, printed)


def test_an_agent_is_told_what_the_readme_shows(sandbox, project):
    rules = (REPOSITORY / "example/shop-AGENTS.md").read_text()
    assert blocks(REPOSITORY / "README.md", "markdown")[0] in rules
    write(project / "AGENTS.md", rules)
    sandbox.start(project)
    wait_until(lambda: sandbox.titles("pip install"))
    moment, _, shown = blocks(REPOSITORY / "README.md", "text")[0].partition("\n")
    done = sandbox.hook("pre-tool-use", tool_name="Bash", tool_input={"command": moment.partition(": ")[2]})
    shown_in(shown, json.loads(done.stdout)["hookSpecificOutput"]["additionalContext"])
