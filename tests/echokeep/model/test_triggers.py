import pytest

from echokeep.model.triggers import written_triggers
from echokeep.sources.echoes import reader
from echokeep.sources.echoes.reader import read_echoes
from tests.support.sandbox import append, echoes, entry, write

BOTH = ["command:pip install", "path:*.{txt,in}"]


def read(lines):
    reading = read_echoes(f"## Notes — Packages (2026-06-01)\n\n{lines}\n", role="r")
    [draft] = reading.drafts
    return draft, list(map(str, written_triggers(draft.tags, draft.content))), reading.problems


@pytest.mark.parametrize(
    "when",
    [
        "**When**: command:pip install, path:*.{txt,in}",
        "**When**: `command:pip install`; `path:*.{txt,in}`",
        "**When**: `command:pip install, path:*.{txt,in}`",
        "- **when:** Command: `pip  install`,PATH:*.{txt,in}  ",
        "**When**: command:pip install\n**Tags**: a, b\n**When**: path:*.{txt,in}",
        "**When**: command:pip install, path:*.{txt,in},",
    ],
)
def test_every_spelling_states_the_same(when):
    draft, triggers, problems = read(f"{when}\n**Source**: me\n\nUse uv.")
    assert (triggers, draft.content, draft.source, problems) == (BOTH, "Use uv.", "me", [])
    assert read(f"Use uv.\n\n{when}")[1] == BOTH


@pytest.mark.parametrize("prose", ["the cache is cold", "see https://example.invalid", "at 10:30, error: none"])
def test_prose_after_when_stays_in_the_body(prose):
    draft, triggers, problems = read(f"**When**: {prose}\n**Then**: warm it")
    assert (draft.content, triggers, problems) == (f"**When**: {prose}\n**Then**: warm it", [], [])


@pytest.mark.parametrize("when", ["cmd:pip install", "command:", "command:" + "x" * 301])
def test_a_misspelt_trigger_is_reported(when):
    _, triggers, [problem] = read(f"**When**: {when}\n\nUse uv.")
    assert (triggers, problem.code) == ([], "ENTRY_UNCLEAR")


@pytest.mark.parametrize(
    "trigger",
    ["text:a, b", "error:failed, error: no", "command:echo `date`", "text:`", "prompt:**When**: x", "path:é/**"],
)
def test_a_saved_trigger_comes_back_from_the_file_as_it_was(call, project, trigger):
    saved = call("save", project=project, content="**When**: command:ls\nis how this starts.", when=[trigger])["entry"]
    assert saved["content"] == "**When**: command:ls\nis how this starts."
    assert saved["tags"] == [f"when:{trigger}"]


def test_adding_a_when_line_keeps_the_entry(call, project):
    write(echoes(project), entry("Packages", "Use uv."))
    [before] = call("list", project=project)["entries"]
    write(echoes(project), entry("Packages", "Use uv.", when="command:pip"))
    [after] = call("list", project=project)["entries"]
    assert (after["id"], after["content"], after["tags"]) == (before["id"], "Use uv.", ["when:command:pip"])


@pytest.mark.parametrize("lines", ["**When**: command:pip\n**Source**: me", "**Source**: me\n**When**: command:pip"])
def test_a_verdict_holds_that_was_given_while_when_was_text(call, project, monkeypatch, lines):
    with monkeypatch.context() as first_release:
        first_release.setattr(reader, "read_when", lambda _: [])
        write(echoes(project), f"## Notes — Packages (2026-06-01)\n\n{lines}\n\nUse uv.\n\n")
        [before] = call("list", project=project)["entries"]
        call("verdict.give", reason="outdated", project=project, id=before["id"], kind="rejected", confirmed_by="--yes")
    assert "**When**" in before["content"]
    append(echoes(project), entry("Other", "It sleeps."))
    after = call("show", project=project, id=before["id"])
    assert (after["content"], after["state"]) == ("Use uv.", "rejected")
