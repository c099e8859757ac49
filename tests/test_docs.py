import ast
import re
import shlex
from functools import partial

import pytest
import typer.main

from daemon.cli.main import build
from echokeep.base.discovery import collect
from echokeep.memory.extensions import Extension
from echokeep.services.settings import defaults
from jobs.registry import Handler, handlers
from jobs.source_file import prepare
from scripts.reference import meanings, pages
from tests.support.sandbox import REPOSITORY

PAGES = [REPOSITORY / "README.md", *sorted((REPOSITORY / "docs").glob("*.md"))]
SOURCES = [path for name in ("daemon", "echokeep", "jobs", "watchers") for path in (REPOSITORY / name).rglob("*.py")]
NODES = [node for path in SOURCES for node in ast.walk(ast.parse(path.read_text()))]
# Upper-case strings that are variables, SQL, protocol words or labels rather than codes.
NOT_CODES = re.compile(
    r"(ECHOKEEP|XDG|GIT(?!_UNAVAILABLE)|PGCONNECT|HF|ORT|OPENBLAS|SQLITE|CLAUDE_(CONFIG|PROJECT)|CODEX|NOTIFY|WATCHDOG)_|\w*_(HOME|TOOLS|PID)$"
)


def tabled(heading):
    section = (REPOSITORY / "docs/operations.md").read_text().partition(f"\n## {heading}\n")[2].partition("\n## ")[0]
    return set(re.findall(r"^\| `([^`]+)` \|", section, re.MULTILINE))


def test_every_log_event_is_in_the_table():
    def logs(call):
        name = ast.unparse(call.func)
        return name.startswith("log.") or name == "say" or (name == "partial" and "log" in ast.unparse(call.args[0]))

    calls = [node for node in NODES if isinstance(node, ast.Call) and logs(node)]
    literals = {arg.value for call in calls for arg in call.args if isinstance(arg, ast.Constant)}
    assert {text for text in literals if re.fullmatch(r"[a-z_]+\.[a-z_]+", str(text))} == tabled("Log events")


def test_every_code_is_in_the_table():
    literals = {node.value for node in NODES if isinstance(node, ast.Constant) and isinstance(node.value, str)}
    codes = {
        text for text in literals if re.fullmatch(r"[A-Z]+(_[A-Z0-9]+)+|CANCELLED", text) and not NOT_CODES.match(text)
    }
    assert codes == tabled("Codes")


def test_the_generated_pages_are_current():
    assert {path.name for path, text in pages().items() if path.read_text() != text} == set()


def test_every_setting_is_explained_and_read():
    read = {node.attr for node in NODES if isinstance(node, ast.Attribute)}
    explained = [item for _, section in defaults() for item in meanings(section).items()]
    assert [key for key, meaning in explained if not meaning or key not in read] == []


def test_every_mcp_tool_is_documented():
    text = "".join(page.read_text() for page in PAGES)
    tools = [tool.function for tool in collect("daemon.mcp.tools", "TOOLS")]
    assert [tool.__name__ for tool in tools if f"`{tool.__name__}" not in text] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        headings = re.findall(r"^#+ (.*)", target.read_text(errors="replace"), re.MULTILINE)  # it may be a picture
        assert anchor in ("", *(re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings))


def test_commands_in_the_docs_exist_with_their_flags():
    root = typer.main.get_command(build())
    text = "".join(page.read_text() for page in PAGES)
    blocks = "\n".join(re.findall(r"```(?:sh|console)\n(.*?)```", text, re.DOTALL))
    lines = re.findall(r"^(?:\$ )?echokeep ((?:'[^'\n]*'|[^\n|<>&;\\])*)", blocks, re.MULTILINE) + re.findall(
        r"`echokeep ([a-z][^`]*)`", text
    )
    assert len(lines) > 50
    for line in lines:
        command, words = root, shlex.split(line, comments=True)
        while hasattr(command, "commands") and words and not words[0].startswith("-"):
            command = command.commands[re.split(r"\\?\|", words.pop(0))[0]]
        flags = {
            "--help",
            *(flag for parameter in command.params for flag in (*parameter.opts, *parameter.secondary_opts)),
        }
        assert {word.partition("=")[0] for word in words if word.startswith("--")} <= flags, line


def test_the_source_in_the_architecture_page_works(app, call, project, monkeypatch):
    [code] = re.findall(r"```python\n(.*?)```", (REPOSITORY / "docs/architecture.md").read_text(), re.DOTALL)
    exec(code, module := {})
    [source] = module["EXTENSION"].sources
    app.extensions = Extension.joined([app.extensions, module["EXTENSION"]])
    monkeypatch.setitem(handlers(), source.kind, Handler(source.kind, partial(prepare, source)))
    (project / "NOTES.txt").write_text("The walrus deploys on Fridays.")
    assert [found["kind"] for found in call("context", project=project, query="walrus")["entries"]] == ["notes"]
