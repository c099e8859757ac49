"""Each page's shell blocks, run top to bottom in a project with some echoes, code and a commit."""

import re
import shlex
import shutil
import subprocess

import pytest

from tests.support import preloaded
from tests.support.sandbox import ECHOKEEP, REPOSITORY, commit_all, write

PAGES = [REPOSITORY / "README.md", *sorted((REPOSITORY / "docs").glob("*.md"))]
# These need an installer, a terminal, a service manager, a server or an hour. Other tests run their commands.
ELSEWHERE = re.compile(r"(pipx|uv|cd|scripts/\S+|\.venv/\S+|echokeep (setup|service|team|ui|logs -f))( |$)")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", page.read_text(), re.DOTALL | re.MULTILINE)


def script(page):
    lines = [line for block in blocks(page, "sh") for line in block.splitlines() if not ELSEWHERE.match(line)]
    return "\n".join(lines).replace("# Fill in the five sections, then:", 'cp ../example.md "$report"')


@pytest.mark.parametrize("page", list(filter(script, PAGES)), ids=lambda page: page.name)
def test_the_commands_run_as_written(sandbox, project, page):
    shutil.copytree(REPOSITORY / "example/echoes", project / ".rune/echoes")
    write(project / "tokens.py", "def parse(text):\n    return text.split()\n")
    commit_all(project)
    write(sandbox.root / "example.md", "".join(blocks(page, "markdown")[:1]))
    sandbox.run("project", "add")

    executable, inherited = preloaded.for_shell(ECHOKEEP, sandbox.env)
    program = f'echokeep() {{ {shlex.join(executable)} "$@"; }}\n'
    done = subprocess.run(
        ["bash", "-exc", program + script(page)],
        cwd=project,
        env=sandbox.env,
        capture_output=True,
        text=True,
        pass_fds=inherited,
        timeout=300,
    )

    assert done.returncode == 0, done.stderr
    assert done.stdout or "echokeep hook" in script(page)  # Without a daemon a hook is silent.
    for shown in blocks(page, "markdown"):
        assert not shown.startswith("## Completeness Score") or shown in done.stdout
