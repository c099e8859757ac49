import re

import pytest
import typer.main

from daemon.cli.frame import PANELS
from daemon.cli.main import build
from daemon.protocol import MAX_REQUEST_BYTES
from echokeep.base.discovery import modules


def leaves(command, name=""):
    for word, child in getattr(command, "commands", {}).items():
        yield from leaves(child, f"{name} {word}".strip())
    if not hasattr(command, "commands"):
        yield name, command


MODULES = modules("daemon.cli.commands")
COMMANDS = dict(leaves(typer.main.get_command(build())))
PARAMETERS = {f"{name} {p.opts[0]}": p for name, command in COMMANDS.items() for p in command.params}


def test_every_command_takes_json_and_explains_itself():
    assert [name for name, command in COMMANDS.items() if f"{name} --json" not in PARAMETERS or not command.help] == []
    assert [name for name, parameter in PARAMETERS.items() if not parameter.help] == []


def test_choices_are_taken_in_any_letter_case():
    choices = {name: p.type for name, p in PARAMETERS.items() if hasattr(p.type, "choices")}
    assert len(choices) > 10
    assert [name for name, choice in choices.items() if choice.case_sensitive] == []


@pytest.mark.parametrize("flag", ["--project", "--yes", "--dry-run", "--limit", "--all", "--since", "--context-file"])
def test_a_flag_has_one_form_wherever_it_stands(flag):
    same = [p for p in PARAMETERS.values() if p.opts[0] == flag]
    assert len(same) > 1
    assert len({(tuple(p.opts), p.is_flag, p.multiple, p.metavar, type(p.type)) for p in same}) == 1


def test_help_is_grouped_by_task_with_one_line_for_each_command(sandbox):
    shown = sandbox.run("--help", env={"COLUMNS": "80"}).stdout
    assert re.findall(r"╭─ (.+?) ─", shown) == ["Options", *PANELS]
    assert re.search(rf"{PANELS[0]} ─+╮\n│ search ", shown)
    assert re.findall(r"^│  .*", shown.partition(PANELS[0])[2], re.MULTILINE) == []


def test_beetl_and_global_are_the_same_commands(sandbox):
    sandbox.run("global", "enable")
    assert sandbox.json("beetl", "status")["enabled"]
    assert not re.search(r"^│ global ", sandbox.run("--help").stdout, re.MULTILINE)


@pytest.mark.parametrize("command", [["save"], ["flame", "declare", "--team", "rune-1", "--task", "t"]])
def test_stdin_past_the_limit_is_refused_before_the_store_is_opened(sandbox, command):
    reply = sandbox.json(*command, stdin="é" * MAX_REQUEST_BYTES, code=1)
    assert reply["error"]["code"] == "REQUEST_TOO_LARGE"
    assert not sandbox.home.store.exists()


@pytest.mark.parametrize(("given", "job"), [("team-sync", "team_sync"), ("Mirror_Sync", "mirror-sync")])
def test_a_jobs_name_may_have_either_dash(call, given, job):
    assert call("job.run", name=given, dry_run=True)["job"] == job


def test_a_command_loads_only_the_module_that_declares_it():
    names = [[found.name for found in (*m.app.registered_commands, *m.app.registered_groups)] for m in MODULES]
    for together in names:
        for name in together:
            root = build(name)
            assert [found.name for found in (*root.registered_commands, *root.registered_groups)] == together
