import re

import pytest

from tests.support.delivery import ids_in
from tests.support.sandbox import append, echoes, entry, write

RULES = ("Never push to main.", "Use pnpm for packages.", "Migrations must be reversible.", "We deploy from tags.")


def test_routine_notes_push_no_rule_out(call, project, hook):
    notes = (f"Fixed job {n}, which always failed on a slow runner. " + "The log shows how. " * 12 for n in range(150))
    write(
        echoes(project),
        "".join(entry(f"Old {n}", rule, date="2026-05-01") for n, rule in enumerate(RULES))
        + "".join(entry(f"Note {n}", note) for n, note in enumerate(notes)),
    )
    for told in (hook("session-start"), call("context", project=project)["text"]):
        assert all(0 < told.index(rule) < told.index("Fixed job") for rule in RULES)


def test_a_long_instruction_file_pushes_no_saved_rule_out(project, hook, lesson):
    write(project / "AGENTS.md", "".join(f"- Never touch part {n} of the billing code.\n" for n in range(300)))
    lesson("Never push to main.")
    told = hook("session-start", client="gemini")
    assert "Never push to main." in told and "part 0 " in told


@pytest.mark.parametrize(
    ("client", "expected"),
    [
        ("claude", {"agents", "gemini", "cursor", "topic"}),
        ("codex", {"claude", "imported", "rules", "user", "gemini", "cursor", "index", "topic"}),
        ("gemini", {"claude", "imported", "rules", "user", "agents", "copied", "cursor", "index", "topic"}),
    ],
)
def test_what_the_client_loads_by_itself_is_left_out(sandbox, project, hook, client, expected):
    memory = sandbox.home.claude_dir / "projects" / re.sub(r"[^A-Za-z0-9]", "-", str(project)) / "memory"
    for path, text in {
        project / "CLAUDE.md": "- Never say claude.\n- Never say copied.\n\n@docs/style.md\n",
        project / "docs/style.md": "- Never say imported.\n",
        project / ".claude/rules/a.md": "- Never say rules.\n",
        project / "AGENTS.md": "- Never say agents.\n- Never say copied.\n",
        project / "api/AGENTS.md": "- Never say scoped.\n",
        project / "GEMINI.md": "- Never say gemini.\n",
        project / ".cursorrules": "- Never say cursor.\n",
        sandbox.home.claude_dir / "CLAUDE.md": "- Never say user.\n",
        memory / "MEMORY.md": "- Never say index.\n",
        memory / "topic.md": "---\nname: t\ntype: feedback\n---\nNever say topic.\n",
    }.items():
        write(path, text)
    assert set(re.findall(r"Never say (\w+)", hook("session-start", client=client))) == expected


def test_a_linked_file_is_loaded_too_and_its_rules_still_come_at_their_moment(project, hook, before):
    write(project / "AGENTS.md", "- Never run `pip install`.\n")
    (project / "CLAUDE.md").symlink_to("AGENTS.md")
    assert hook("session-start") == ""
    assert before("pip install x")


def test_a_resumed_session_gets_only_what_is_new(project, hook):
    write(echoes(project), "".join(entry(f"Note {n}", f"About part {n}. " * 20) for n in range(60)))
    assert 0 < len(ids_in(hook("session-start"))) < 60
    assert hook("session-start") == ""
    append(echoes(project), entry("Main", "Never push to main."))
    assert "Never push to main." in hook("session-start")


def test_a_subagent_gets_three_of_its_own(project, hook):
    write(echoes(project), "".join(entry(f"Old {n}", rule) for n, rule in enumerate(RULES)))
    opening = ids_in(hook("session-start"))
    assert (len(opening), ids_in(hook("subagent-start", subagent="a1"))) == (4, opening[:3])


def test_a_large_project_opens_with_what_changed_since_the_last_opening(call, project, hook):
    write(echoes(project), "".join(entry(f"Note {n}", f"About part {n}. " * 20) for n in range(350)))
    first = ids_in(hook("session-start"))
    last = next(each["id"] for each in call("list", project=project)["entries"] if each["title"] == "Note 0")
    assert last not in first
    call("verdict.give", project=project, id=last, kind="verified", confirmed_by="--yes")
    call("verdict.give", reason="outdated", project=project, id=first[0], kind="rejected", confirmed_by="--yes")
    append(echoes(project), entry("Main", "Never push to main."))
    told = hook("session-start", session="next")
    assert ids_in(told)[0] == last and ids_in(told)[2:5] == first[1:4] and "Never push to main." in told
