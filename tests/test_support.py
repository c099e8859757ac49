"""What the other tests rely on: a fork stands for a real start, and CI skips nothing."""

import signal
import subprocess
import sys

import pytest

from tests.support import preloaded
from tests.support.sandbox import ECHOKEEP, REPOSITORY, write


@pytest.mark.parametrize("arguments", [["--version"], ["nonsense"], ["save", "--json", "--project", "nowhere"]])
def test_a_fork_answers_as_a_new_process_does(sandbox, project, arguments):
    command, given = [*ECHOKEEP, *arguments], {"cwd": project, "env": sandbox.env, "input": "Naïve.", "timeout": 180}
    new = subprocess.run(command, capture_output=True, text=True, **given)
    assert vars(preloaded.run(command, **given)) == vars(new)


def test_a_script_gets_a_forks_output_and_exit_code(sandbox):
    executable, inherited = preloaded.for_shell(ECHOKEEP, sandbox.env)
    done = subprocess.run([*executable, "nonsense"], env=sandbox.env, pass_fds=inherited, capture_output=True)
    assert (done.returncode, b"BAD_USAGE" in done.stderr) == (2, True)


def test_a_forked_daemon_ends_by_the_signal_that_it_gets(sandbox):
    assert sandbox.start().stop(signal.SIGKILL) == -signal.SIGKILL


@pytest.mark.parametrize(("required", "outcome"), [("", "1 skipped"), ("1", "1 failed")])
def test_a_missing_tool_fails_where_all_are_required(sandbox, required, outcome):
    lacking = "from tests.support.sandbox import skip_without\ndef test_it(): skip_without('a walrus')\n"
    file = write(sandbox.root / "test_lacking.py", lacking)
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-p", "tests.conftest", "--basetemp", sandbox.root / "inner", file],
        cwd=REPOSITORY,
        env=sandbox.env | {"ECHOKEEP_TESTS_REQUIRE_ALL": required},
        capture_output=True,
        text=True,
    )
    assert outcome in done.stdout
