import io
import sys
from contextlib import chdir, redirect_stdout
from functools import cache
from unittest.mock import patch

import pytest
import typer.main

from daemon.cli import main
from scripts.record_release import RECORDINGS
from scripts.release.machine import Machine
from tests.support.sandbox import REPOSITORY


@cache
def command_line(build=main.build):
    """Built once, since building it takes longer than most commands do."""
    return typer.main.get_command(build())


class Today(Machine):
    """This checkout, with its commands run in this process."""

    def execute(self, arguments, stdin=""):
        with (
            patch.dict("os.environ", self.env),
            patch.object(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode()))),
            patch.object(main, "build", lambda *_: command_line()),
            chdir(self.project),
            redirect_stdout(io.TextIOWrapper(io.BytesIO(), encoding="utf-8")) as output,
        ):
            code = main.run_cli(arguments)
        output.seek(0)
        return code, output.read()


@pytest.fixture
def new_machine(sandbox):
    return lambda name: Today(REPOSITORY, sandbox.root / name)


@pytest.fixture
def today(new_machine):
    return new_machine("a")


@pytest.fixture(params=["ce6bf46"])
def recording(request):
    return RECORDINGS / request.param
