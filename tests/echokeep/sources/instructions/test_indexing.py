import os
import sys
from pathlib import Path

import pytest

from echokeep.base.errors import EchokeepError
from echokeep.sources.instructions.indexing import WATCHED_FOLDERS
from echokeep.store import projects
from tests.support.sandbox import commit_all, echoes, entry, git, wait_until, write
from watchers.plan import targets
from watchers.rescan import rescan
from watchers.walk import walk


@pytest.fixture
def listed(app, call, project):
    def listed(**options):
        entries = call("list", project=project, **options)["entries"]
        assert rescan(app, dry_run=True) == []
        return entries

    return listed


@pytest.fixture
def scopes(listed):
    return lambda: {e["content"]: [tag.removeprefix("scope:") for tag in e["tags"]] for e in listed()}


def test_every_clients_files_are_read_at_any_depth_that_git_does_not_ignore(project, listed):
    names = ["AGENTS.md", "CLAUDE.md", "GEMINI.md", ".claude/CLAUDE.md", ".claude/rules/a/b.md", ".cursor/rules/a.mdc"]
    names += [".cursorrules", ".github/copilot-instructions.md", ".github/instructions/a.instructions.md"]
    wanted = {f"{folder}{name}": "instructions" for name in names for folder in ("", "a/b/")}
    wanted |= dict.fromkeys(("CLAUDE.local.md", "a/CLAUDE.local.md"), "personal_instructions")
    others = ["build/AGENTS.md", "node_modules/x/AGENTS.md", "docs/agents.md", "README.md", "a/GEMINI.md"]
    write(project / ".gitignore", "build/\n*.local.md\n/CLAUDE.md\n/.cursor/\n/a/GEMINI.md\n")
    for name in (*wanted, *others):
        write(project / name, f"- Mind {name}\n")
    commit_all(project)
    assert {e["source"]: e["kind"] for e in listed()} == wanted
    assert git(project, "status", "--porcelain") == ""


def test_ask_answers_from_the_right_line(call, project):
    write(
        project / "CLAUDE.md", "# Shop\n\n## Testing\n\n- Unit tests: `make test`.\n- Integration tests: `make it`.\n"
    )
    best = call("ask", project=project, question="how do I run the integration tests")["passages"][0]
    assert (best["place"], best["text"]) == ("CLAUDE.md:6", "- Integration tests: `make it`.")


def test_ids_survive_moves_an_edit_and_a_rename_and_rules_never_age(call, clock, project, listed):
    file = write(project / "CLAUDE.md", "# A\n- One.\n- Two.\n")
    one, two = (e["id"] for e in listed())
    write(file, "\ufeff# B\r\n\r\n- Zero.\r\n# A\r\n- Two.\r\n- One, edited.\r\n")
    ids = {e["content"]: (e["id"], e["line"]) for e in listed()}
    assert (ids["- Two."], ids["- One, edited."]) == ((two, 5), (one, 6))
    file.rename(project / "AGENTS.md")
    clock.advance(days=2000)
    call("job.run", name="graduation")
    assert {e["content"]: (e["id"], e["line"]) for e in listed() if e["layer"] == "semantic"} == ids


def test_rules_follow_the_checkout(project, scopes):
    write(project / "AGENTS.md", "- Both.\n")
    commit_all(project)
    git(project, "switch", "-qc", "side")
    write(project / "AGENTS.md", "- Both.\n- Side.\n")
    write(project / "api/AGENTS.md", "- Nested.\n")
    commit_all(project)
    assert scopes() == {"- Both.": [], "- Side.": [], "- Nested.": ["api/**"]}
    git(project, "switch", "-q", "main")
    assert scopes() == {"- Both.": []}


@pytest.mark.parametrize(
    ("folder", "matter", "scope"),
    [
        ("", "globs:", []),
        ("", "globs: []", []),
        ("", "description: Why: because\nglobs: *.py, tests/", ["**/*.py", "**/tests/**"]),
        ("", "globs: src/**/*.{ts, tsx},!src/gen/**", ["src/**/*.{ts,tsx}", "!src/gen/**"]),
        ("", 'globs: ["a/*.{js,jsx}", **/*.go]', ["a/*.{js,jsx}", "**/*.go"]),
        ("", "globs: *.py\nalwaysApply: true", []),
        ("", 'paths:\n  - "./cmd/app"\n  - **/*.rs', ["cmd/app", "cmd/app/**", "**/*.rs"]),
        ("", 'applyTo: "**/*.ts,**/*.tsx"', ["**/*.ts", "**/*.tsx"]),
        ("", 'applyTo: "**"', []),
        ("docs/", "globs: *.mdx", ["docs/**/*.mdx"]),
        ("docs/", "globs: !*.png", ["docs/**", "!docs/**/*.png"]),
        ("app/[id]/", "globs:", ["app/[[]id]/**"]),
    ],
)
def test_scope(project, scopes, folder, matter, scope):
    write(project / f"{folder}.cursor/rules/a.mdc", f"---\n{matter}\n---\n- Rule.\n")
    assert scopes() == {"- Rule.": scope}


def test_imports_take_the_importers_scope_and_stay_in_the_project(sandbox, project, scopes):
    write(sandbox.root / "outside.md", "- Outside.\n")
    write(project / "docs/style.md", "- Style.\n\n@more.md\n")
    write(project / "docs/more.md", "- More.\n\n@style.md\n")
    write(project / "docs/quoted.md", "- Quoted.\n")
    write(project / "api/package.json", "{}")
    text = "@../docs/style.md\n\n@../../outside.md\n\n@package.json\n\n`@../docs/quoted.md`\n"
    write(project / "api/CLAUDE.md", text)
    assert scopes() == {"- Style.": ["api/**"], "- More.": ["api/**"], "`@../docs/quoted.md`": ["api/**"]}
    write(project / "api/CLAUDE.md", "")
    write(project / "CLAUDE.md", "@docs/more.md\n")
    assert scopes() == {"- Style.": [], "- More.": []}
    (project / "CLAUDE.md").unlink()
    assert scopes() == {}


def test_an_imported_file_of_another_source_is_read_once(project, listed):
    write(project / ".claude/memory/MEMORY.md", "- Remembered.\n")
    write(project / "docs/adr/0001-a.md", "# Decided\n\nSo.\n")
    write(project / "CLAUDE.md", "@.claude/memory/MEMORY.md\n@docs/adr/0001-a.md\n")
    assert sorted(e["kind"] for e in listed()) == ["claude", "decision"]


def test_links_are_one_file_and_do_not_leave_the_project(call, sandbox, project, listed):
    write(project / "CLAUDE.md", "- Once.\n")
    (project / "AGENTS.md").symlink_to("CLAUDE.md")
    (project / "GEMINI.md").symlink_to(write(sandbox.root / "outside.md", "- Outside.\n"))
    (project / ".cursorrules").symlink_to(".cursorrules")
    assert [(e["source"], e["content"]) for e in listed()] == [("CLAUDE.md", "- Once.")]
    assert [Path(f["path"]).name for f in call("doctor")["findings"] if f["code"] == "SYMLINK_OUTSIDE"] == ["GEMINI.md"]


def test_the_users_own_files_serve_every_project_and_nothing_goes_to_a_team(app, sandbox, project, listed):
    user = Path(sandbox.env["HOME"])
    write(user / ".codex/AGENTS.md", "- Codex.\n")
    write(user / "dotfiles/more.md", "- More.\n")
    sandbox.home.claude_dir.mkdir(exist_ok=True)
    (sandbox.home.claude_dir / "CLAUDE.md").symlink_to(write(user / "dotfiles/claude.md", "- Claude.\n\n@more.md\n"))
    found = {(e["content"], e["kind"], e["project"]) for e in listed(scope="global")}
    assert found == {(text, "personal_instructions", None) for text in ("- Codex.", "- Claude.", "- More.")}
    assert not {"instructions", "personal_instructions", "decision", "claude"} & set(app.extensions.shareable_kinds)


def test_a_registered_project_inside_another_keeps_its_own_rules(call, project, listed):
    write(project / "inner/AGENTS.md", "- Inner.\n")
    assert len(listed()) == 1
    call("project.add", paths=[project / "inner"])
    assert call("list", project=project)["entries"] == []
    assert [e["tags"] for e in call("list", project=project / "inner")["entries"]] == [[]]


def test_a_large_repository_costs_few_watches(app, call, project):
    for n in range(300):
        (project / f"src/m{n}/inner").mkdir(parents=True)
    write(project / "src/m299/inner/AGENTS.md", "- Deep.\n")
    with app.store.read() as db:
        [registered] = projects.registered(db)
    watched = set()
    found = walk(targets(app, registered), registered.id, lambda folder, _: watched.add(folder))
    assert [Path(hint.path).name for hint in found.files] == ["AGENTS.md"]
    assert len(watched) < WATCHED_FOLDERS + 10


def test_a_running_daemon_sees_new_folders_and_imports(sandbox, project):
    commit_all(project)
    sandbox.start(project)
    write(project / "docs/style.md", "- Prefer walnuts.\n")
    write(project / "services/api/AGENTS.md", "- Prefer almonds.\n")
    wait_until(lambda: sandbox.titles("almonds"))
    write(project / "CLAUDE.md", "@docs/style.md\n")
    wait_until(lambda: sandbox.titles("walnuts"))
    write(project / "docs/style.md", "- Prefer pecans.\n")
    wait_until(lambda: sandbox.titles("pecans"))


@pytest.mark.skipif(sys.platform == "darwin", reason="APFS refuses such a name")
def test_a_name_that_is_not_utf8_gets_a_message_that_names_it(call, sandbox, project, listed):
    name = os.fsdecode(b"caf\xe9")
    write(project / "AGENTS.md", "- Fine.\n")
    files = [project / name / "AGENTS.md", project / f".claude/rules/{name}.md", echoes(project, name)]
    for file in files:
        write(file, entry("One"))
    assert [e["content"] for e in listed()] == ["- Fine."]
    named = {f["path"] for f in call("doctor")["findings"] if f["code"] == "NAME_NOT_UTF8"}
    assert named == {str(file).replace(name, "caf\\xe9") for file in files}
    with pytest.raises(EchokeepError, match=r"caf\\xe9: the name is not UTF-8"):
        call("project.add", paths=[project / name])
