"""Runs the executable in a fork of a Python that has already imported the product.

Imports are most of what a command costs. The fork is a process like any other: it runs the launcher from its first
line, with its own arguments, environment, folder and standard streams, and takes signals and exits as usual.
"""

import atexit
import gc
import importlib
import json
import os
import runpy
import select
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from functools import cache
from tempfile import TemporaryFile

# Commands and operations are left out, so that each run has to find its own.
_MODULES = ("daemon.cli.main", "daemon.offline", "daemon.lifecycle", "alembic.config", "rich.table", "rich.console")
_PACKAGES = ("echokeep.api", "jobs", "watchers.targets")
# Python reads these as it starts, which is too early for a fork.
_READ_AT_START = ("PYTHON", "LANG", "LC_", "TZ")


def start_settings(env):
    return tuple(sorted(item for item in env.items() if item[0].startswith(_READ_AT_START)))


def _order(server, arguments, cwd, env, streams):
    """Returns the file on which the fork's pid comes, and later its exit code."""
    ours, theirs = socket.socketpair()
    with ours, theirs:
        socket.send_fds(server, [b"."], [stream.fileno() for stream in (theirs, *streams)])
        ours.sendall(json.dumps([arguments, cwd, env], default=str).encode() + b"\n")
        return ours.makefile("rb", buffering=0)


class Process:
    """The part of `subprocess.Popen` that the tests use. `command` is Python, the launcher and its arguments."""

    def __init__(self, command, *, cwd, env, stdin, stdout, stderr):
        self.args, self.returncode = command, None
        server = _server(command[1], start_settings(env))
        self._reports = _order(server, command[1:], cwd, env, (stdin, stdout, stderr))
        self.pid = int(self._reports.readline())

    def wait(self, timeout=None):
        if self.returncode is None:
            if not select.select([self._reports], [], [], timeout)[0]:
                raise subprocess.TimeoutExpired(self.args, timeout)
            with self._reports:
                self.returncode = int(self._reports.readline())
        return self.returncode

    def poll(self):
        with suppress(subprocess.TimeoutExpired):
            return self.wait(0)

    def send_signal(self, number):
        if self.poll() is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)


def run(command, *, cwd, env, input, timeout):
    """As `subprocess.run` with text captured."""
    with TemporaryFile("w+") as stdin, TemporaryFile("w+") as stdout, TemporaryFile("w+") as stderr:
        stdin.write(input)
        stdin.seek(0)
        process = Process(command, cwd=cwd, env=env, stdin=stdin, stdout=stdout, stderr=stderr)
        try:
            code = process.wait(timeout)
        finally:
            process.send_signal(signal.SIGKILL)
        stdout.seek(0)
        stderr.seek(0)
        return subprocess.CompletedProcess(command, code, stdout.read(), stderr.read())


def for_shell(command, env):
    """The words with which a script runs `command` as a fork, and the descriptors that its shell has to inherit."""
    server = _server(command[1], start_settings(env)).fileno()
    return [sys.executable, "-S", "-P", __file__, "order", str(server), *command[1:]], [server]


@cache
def _server(launcher, settings):
    """The socket on which a server takes orders. It ends when that closes."""
    ours, theirs = socket.socketpair()
    with theirs:
        server = subprocess.Popen(
            [sys.executable, "-P", __file__, "serve", str(theirs.fileno()), launcher],
            # A HOME that is not there, since nothing that is imported may depend on one.
            env={"HOME": os.devnull, **dict(settings)},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            pass_fds=[theirs.fileno()],
        )
    atexit.register(lambda: (ours.close(), server.wait()))
    return ours


def _import_product(launcher):
    sys.path.insert(0, os.path.dirname(launcher))
    importlib.import_module("daemon.light_structlog").import_structlog()
    for name in _MODULES:
        importlib.import_module(name)
    for name in _PACKAGES:
        importlib.import_module("echokeep.base.discovery").modules(name)
    importlib.import_module("echokeep.services.extensions").installed()
    importlib.import_module("echokeep.services.settings").defaults()
    gc.freeze()


def _serve(orders):
    """Returns only in a fork, with the files that came with its order."""
    while files := socket.recv_fds(orders, 1, 4)[1]:
        if not os.fork():
            orders.close()
            return files
        for file in files:
            os.close(file)
        with suppress(ChildProcessError):
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass
    sys.exit()


def _launch(reports, *streams):
    """Only a parent learns how a process ended, so one more fork stays behind to tell."""
    with open(reports, "rb", closefd=False) as order:
        sys.argv, folder, env = json.loads(order.readline())
    if pid := os.fork():
        try:
            os.write(reports, b"%d\n" % pid)
            os.write(reports, b"%d\n" % os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
        finally:
            os._exit(0)
    os.close(reports)
    for number, (name, stream) in enumerate(zip(("stdin", "stdout", "stderr"), streams, strict=True)):
        os.dup2(stream, number)
        os.close(stream)
        # Opened anew, since a stream remembers what kind of file it had.
        old, by_line = getattr(sys, name), name == "stderr" or os.isatty(number)
        new = open(number, old.mode, 1 if by_line else -1, old.encoding, old.errors, "\n", closefd=False)  # noqa: SIM115
        setattr(sys, name, new)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(env)
    runpy.run_path(sys.argv[0], run_name="__main__")


if __name__ == "__main__":
    _, _role, _descriptor, *_arguments = sys.argv
    _socket = socket.socket(fileno=int(_descriptor))
    if _role == "order":
        _pid, _code = _order(_socket, _arguments, os.getcwd(), dict(os.environ), (sys.stdin, sys.stdout, sys.stderr))
        sys.exit(int(_code))
    _import_product(*_arguments)
    _launch(*_serve(_socket))
