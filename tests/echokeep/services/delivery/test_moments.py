import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from echokeep.base.errors import EchokeepError
from tests.support.beetl import session
from tests.support.delivery import ids_in
from tests.support.sandbox import echoes, entry, write


def test_each_kind_of_trigger_fires_at_its_moment(project, hook, lesson):
    file = str(project / "db/0001.sql")
    moments = {
        "command:frob --hard": ("pre-tool-use", {"command": "cd x && A=1 sudo frob --hard y"}),
        "path:db/**": ("pre-tool-use", {"edits": [(file, "")]}),
        "path:*.lock": ("post-tool-use", {"reads": [str(project / "a/b.lock")]}),
        "text:console.log": ("pre-tool-use", {"edits": [(str(project / "a.js"), "console.log(1)")]}),
        "error:address in use": ("post-tool-use-failure", {"command": "serve", "error": "Address in use: 80"}),
        "prompt:release": ("user-prompt-submit", {"prompt": "cut the release"}),
    }
    ids = [lesson(f"Zebra {'xyzuvw'[n] * 9}.", when) for n, when in enumerate(moments)]
    assert hook("pre-tool-use", command='git commit -m "frob --hard"') == ""
    assert hook("post-tool-use", edits=[(file, "")]) == ""
    assert [ids_in(hook(event, **fields)) for event, fields in moments.values()] == [[each] for each in ids]


def test_a_rule_is_quoted_once_with_its_heading_file_and_line(project, before):
    write(project / "AGENTS.md", "# Shop\n\n## Packages\n\n- Never run `pip install`; use `uv add`.\n")
    told = before("pip install httpx")
    assert "(AGENTS.md:5)" in told and "Packages: Never run `pip install`; use `uv add`.\n" in told
    assert before("pip install httpx") == ""
    assert ids_in(before("pip install httpx", subagent="a1")) == ids_in(told)


def test_a_text_saved_without_a_title_is_told_once(lesson, before):
    lesson(
        "Frobbing needs the **staging** key. " + "It is kept by the team that runs the cluster. " * 3, "command:frob"
    )
    assert before("frob").count("Frobbing needs") == 1


def test_at_most_three_lessons_in_two_thousand_characters(lesson, before):
    for word in ("alpha", "bravo", "charlie", "delta", "echo"):
        lesson(" ".join(f"{word}{n}" for n in range(400)), "command:frob", title=f"{word.upper()} title " * 30)
    first, second = before("frob"), before("frob")
    assert (len(ids_in(first)), len(ids_in(second)), before("frob")) == (3, 2, "")
    assert max(len(first), len(second)) <= 2000


def test_a_resumed_session_is_not_told_again_and_a_compacted_one_is(hook, lesson, before):
    lesson("Frob gently.", "command:frob")
    assert before("frob")
    hook("session-end")
    assert hook("session-start") == before("frob") == ""
    hook("pre-compact")
    assert before("frob")


def test_calls_at_once_bring_a_lesson_once_even_while_the_store_is_busy(app, lesson, before):
    lesson("Frob gently.", "command:frob")
    assert before("frob", session="earlier")
    app.running = True
    busy, done = threading.Event(), threading.Event()

    def hold():
        with app.store.write():
            busy.set()
            done.wait(60)

    with ThreadPoolExecutor(5) as pool:
        pool.submit(hold)
        busy.wait(60)
        try:
            told = list(pool.map(before, ["frob"] * 4))
        finally:
            done.set()
    assert sum(map(bool, told)) == 1
    assert before("frob") == ""


def test_a_message_that_the_client_wrote_is_no_prompt(hook, lesson):
    lesson("Tag it first.", "prompt:release")
    assert hook("user-prompt-submit", prompt="<task-notification>release done</task-notification>") == ""
    assert hook("user-prompt-submit", prompt="what does <task-notification> mean for the release?")


def test_an_unverified_assumption_is_not_injected(call, project, hook):
    guess = entry("Unverified assumption: walrus", "UNVERIFIED: walrus tusks are optional", source="flame:team/1")
    write(echoes(project), guess + entry("Walrus tusks", "Walrus tusks are required."))
    for told in (
        hook("user-prompt-submit", prompt="walrus tusks"),
        hook("session-start", session="t"),
        call("context", project=project, query="walrus tusks")["text"],
    ):
        assert "required" in told and "optional" not in told
    assert len(call("search", project=project, query="walrus tusks")["results"]) == 2


@pytest.mark.parametrize(
    "fix", ["Take a Web Lock around the refresh", {"summary": "Take a Web Lock around the refresh"}]
)
def test_a_bug_session_comes_with_its_cure(sandbox, project, hook, fix):
    session(project, fix=fix)
    told = hook("user-prompt-submit", prompt="login loops after refresh")
    assert "Two tabs refresh the token at once Fix: Take a Web Lock around the refresh" in told


def test_a_redacted_cure_leaves_the_store(sandbox, call, project):
    session(project, fix="Ask quillfeather for the key")
    assert call("search", project=project, query="quillfeather")["results"]
    session(project, fix="Ask <private>quillfeather</private> for the key")
    call("list", project=project)
    assert b"quillfeather" not in sandbox.home.store.read_bytes()


def test_triggers_are_added_to_a_read_only_rule_and_removed(call, project, before):
    file = write(project / "AGENTS.md", "- Tell the platform team first.\n")
    [rule] = call("list", project=project)["entries"]
    [added] = call("triggers", project=project, id=rule["id"], add=["Command: frob"])["triggers"]
    assert (added["trigger"], added["origin"], added["made_by"]) == ("command:frob", "added", "agent")
    assert ids_in(before("frob")) == [rule["id"]]
    with pytest.raises(EchokeepError, match="is no trigger"):
        call("triggers", project=project, id=rule["id"], remove=["command:frob"], add=["frob"])
    assert before("frob", session="t")
    call("triggers", project=project, id=rule["id"], remove=["command:frob"])
    assert before("frob", session="u") == ""
    assert file.read_text() == "- Tell the platform team first.\n"


def test_saving_a_text_again_adds_its_triggers(lesson, before):
    assert lesson("Tell the platform team.") == lesson("Tell the platform team.", "command:frob")
    assert before("frob")
