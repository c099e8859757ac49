import json
import socket
import sys

import pytest

from daemon.hooks.main import DEADLINES, FINISHING
from tests.support.sandbox import REAL_DEADLINES, echoes, entry, wait_until, write


def context_of(done, event):
    output = json.loads(done.stdout)["hookSpecificOutput"]
    assert output.keys() == {"hookEventName", "additionalContext"}
    assert output["hookEventName"] == event
    assert len(output["additionalContext"]) < 10_000
    return output["additionalContext"]


def test_a_session_from_start_to_end(sandbox, project):
    sandbox.configure(recall={"session_tokens": 10**6})
    write(
        echoes(project),
        entry("Walrus", tier="Etched") + "".join(entry(f"Rule {n}", f"{n} long. " * 200) for n in range(60)),
    )
    (project / "src").mkdir()
    sandbox.start(project)
    wait_until(lambda: sandbox.titles("walrus"))
    assert "Walrus" in context_of(sandbox.hook("session-start", source="startup"), "SessionStart")
    recalled = sandbox.hook(
        "user-prompt-submit", session_id="next", prompt="walrus " * 150_000, cwd=str(project / "src")
    )
    assert "Walrus" in context_of(recalled, "UserPromptSubmit")
    assert sandbox.hook("user-prompt-submit", prompt="what is for lunch").stdout == ""
    edit = {"tool_name": "Edit", "tool_input": {"file_path": str(project / "src/tusk.py")}}
    wait_until(lambda: sandbox.hook("post-tool-use", **edit).stdout == "" and sandbox.titles("tusk.py"))
    assert sandbox.hook("session-end", reason="other").stdout == ""


@pytest.mark.parametrize("event", [*DEADLINES, "no-such-event"])
def test_no_fault_of_ours_blocks_an_agent(sandbox, event):
    for arguments, stdin in (([], ""), (["--no-such-flag"], "{}"), ([], "[1"), ([], '{"cwd": 7, "prompt": []}')):
        assert sandbox.run("hook", event, *arguments, stdin=stdin).stdout == ""
    assert not sandbox.home.store.exists()


def test_a_socket_that_never_answers_is_left_at_the_deadline(sandbox):
    with socket.socket(socket.AF_UNIX) as deaf, pytest.MonkeyPatch.context() as patch:
        patch.chdir(sandbox.home.data_dir)
        deaf.bind(sandbox.home.socket.name)
        deaf.listen()
        assert sandbox.hook("user-prompt-submit", prompt="walrus", env=REAL_DEADLINES).stdout == ""


@pytest.mark.parametrize("event", DEADLINES)
def test_a_hook_imports_only_the_standard_library(sandbox, event):
    imports = sandbox.hook(event, prompt="walrus", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    after_start = imports.partition("| site\n")[2].splitlines()
    loaded = {
        line.rpartition("|")[2].strip().partition(".")[0] for line in after_start if line.startswith("import time")
    }
    assert "daemon" in loaded
    assert loaded - sys.stdlib_module_names <= {"daemon", "echokeep", "org"}
    if event not in FINISHING:
        assert not loaded & {"typing", "pathlib", "socket"}
