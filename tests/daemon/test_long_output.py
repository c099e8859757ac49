"""Long lists and long work, on a terminal and in a pipe."""

import json
import os
import pty
import pydoc
import sys
import termios

import pytest

from daemon import lifecycle, progress
from daemon.cli import output
from tests.support.sandbox import echoes, entry, write

ROWS = [(f"{number:012x}", f"Title {number}") for number in range(40)]


@pytest.fixture
def paged(tmp_path, monkeypatch):
    """Print rows on a terminal of 24 lines, and return what the pager was given."""
    monkeypatch.setenv("PAGER", f"cat > {tmp_path}/paged")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr("pydoc.pager", pydoc.pager)  # it replaces itself on its first call

    def paged(rows):
        ours, theirs = pty.openpty()
        termios.tcsetwinsize(theirs, (24, 80))
        with open(theirs, "w") as terminal, monkeypatch.context() as patch:
            patch.setattr(sys, "stdout", terminal)
            patch.setattr(sys, "stdin", terminal)
            output.table(("Id", "Title"), rows, paged=True)
        os.close(ours)
        return (tmp_path / "paged").read_text() if (tmp_path / "paged").exists() else None

    return paged


def test_only_a_list_that_is_taller_than_the_terminal_is_paged(paged):
    assert paged(ROWS[:5]) is None
    assert paged(ROWS).splitlines() == ["Id            Title", *map("  ".join, ROWS)]


def test_in_a_pipe_each_row_is_one_line_and_columns_line_up(capsys):
    output.table(("Role", "Title"), [("設計", "two\nlines"), ("planner", "\x1b[2J")], paged=True)
    assert capsys.readouterr().out == "Role     Title\n設計     two lines\nplanner  \ufffd[2J\n"


@pytest.mark.parametrize(
    ("every", "as_json", "said"), [(600, False, ""), (0, True, ""), (0, False, "Embedding: 24 of 20,000\n")]
)
def test_in_a_pipe_long_work_says_how_far_it_is(capsys, monkeypatch, every, as_json, said):
    monkeypatch.setattr(progress, "_EVERY_SECONDS", every)
    monkeypatch.setattr(output.mode, "json", as_json)
    with output.progress_bar() as report:
        report("Embedding", 24, 20_000)
    assert capsys.readouterr() == ("", said)


def test_one_round_logs_its_progress_and_ages_entries_before_it_compares_them(sandbox, project, capsys, monkeypatch):
    monkeypatch.setattr(progress, "_EVERY_SECONDS", 0)
    monkeypatch.setattr(lifecycle.signal, "signal", lambda *_: None)
    write(echoes(project), entry("One") + entry("Two"))
    lifecycle.run_once(sandbox.home, [str(project)], pytest.fail, log_to_stderr=True)
    events = list(map(json.loads, capsys.readouterr().err.splitlines()))
    steps = [(event["step"], event["done"], event["total"]) for event in events if event["event"] == "run.progress"]
    assert {("Indexing", 0, 1), ("Comparing", 2, 2)} <= set(steps)
    finished = [event["job"] for event in events if event["event"] == "job.finished"]
    assert finished.index("graduation") < finished.index("consolidate")
