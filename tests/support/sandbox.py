"""What the tests share: a sandboxed home, the real executable, a real daemon and one way to wait."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path

import anyio
import pytest
import tomlkit

from daemon import protocol
from echokeep.base.home import Home
from echokeep.store import health
from tests.support import preloaded

REPOSITORY = Path(__file__).resolve().parents[2]
ECHOKEEP = [sys.executable, str(REPOSITORY / "echokeep_launcher.py")]
PATIENT_HOOKS = {"PYTHONPATH": str(REPOSITORY / "tests/support/patient_hooks")}
# For a test of what a hook does when its time is up.
REAL_DEADLINES = {"PYTHONPATH": ""}
# Read now, since each test's environment is cleared of our variables.
_REQUIRE_ALL = bool(os.environ.get("ECHOKEEP_TESTS_REQUIRE_ALL"))


def wait_until(condition, timeout=60):
    """The condition's first truthy value."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.02)
    return value


def skip_without(what):
    """Skip for want of something outside the project, except in CI, which must have it."""
    (pytest.fail if _REQUIRE_ALL else pytest.skip)(f"needs {what}")


class Clock:
    def __init__(self):
        self.now = datetime(2026, 6, 1, 12, tzinfo=UTC)

    def __call__(self):
        return self.now

    def advance(self, **delta):
        self.now += timedelta(**delta)


def entry(title, body=None, *, tier="Inscribed", date="2026-06-01", **metadata):
    """An entry in Rune's first shape."""
    lines = "".join(f"**{key.capitalize()}**: {value}\n" for key, value in {"source": "`test`", **metadata}.items())
    return f"## {tier} — {title} ({date})\n\n{lines}\n{body or f'About {title}.'}\n\n"


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def append(path, text):
    with path.open("a", encoding="utf-8") as file:
        file.write(text)


def echoes(project, role="reviewer"):
    return project / ".rune" / "echoes" / role / "MEMORY.md"


def git(folder, *arguments):
    done = subprocess.run(["git", "-C", folder, *map(str, arguments)], check=True, capture_output=True, text=True)
    return done.stdout.strip()


def commit_all(folder, message="change"):
    if not (folder / ".git").exists():
        git(folder, "init", "-q", "-b", "main")
    git(folder, "add", "-A")
    git(folder, "commit", "-q", "--allow-empty", "-m", message)
    return git(folder, "rev-parse", "HEAD")


class Daemon:
    """A real `echokeep run`."""

    def __init__(self, sandbox, paths, command=None):
        self._log = sandbox.root / f"daemon-{time.monotonic_ns()}.log"
        start = subprocess.Popen if command or not sandbox.can_fork(sandbox.env) else preloaded.Process
        with self._log.open("wb") as log, open(os.devnull, "r+b") as nothing:
            streams = {"stdin": nothing, "stdout": nothing, "stderr": log}
            self.process = start(
                [*(command or ECHOKEEP), "run", *map(str, paths)], env=sandbox.env, cwd=sandbox.root, **streams
            )

    def wait_ready(self):
        wait_until(lambda: self.process.poll() is not None or self.events("daemon.ready"))
        assert self.process.poll() is None, self._log.read_text()
        return self

    def events(self, name=None, **fields):
        lines = self._log.read_text().split("\n")[:-1]
        events = (json.loads(line) for line in lines if line.startswith("{"))
        return [event for event in events if name in (None, event["event"]) and fields.items() <= event.items()]

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        return self.process.wait(60)

    def kill(self):
        self.stop(signal.SIGKILL)


class Sandbox:
    """One user on one machine: a HOME of its own, with one project folder in it."""

    def __init__(self, root):
        self.root = root.resolve()
        user = self.root / "user"
        foreign = (
            "XDG_",
            "GIT_AUTHOR",
            "GIT_COMMITTER",
            "GIT_CONFIG",
            "ECHOKEEP_",
            "CLAUDE_",
            "BEETL_",
            "CODEX_",
            "PG",
            # An installed copy has its bytecode. Without it, every process would compile the whole product again.
            "PYTHONDONTWRITEBYTECODE",
            "PYTHONUNBUFFERED",
        )
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(foreign)}
        self.env |= {"HOME": str(user), "ECHOKEEP_HOME": str(self.root / "home"), **PATIENT_HOOKS}
        self._start_settings = preloaded.start_settings(self.env)
        data = self.root / "home"
        self.home = Home(data, data, data / "logs", user / ".claude", user / ".beetl")
        self.project = self.root / "project"
        self.project.mkdir(parents=True)
        write(user / ".gitconfig", "[user]\nname = tester\nemail = tester@example.invalid\n")
        self.daemons = []
        self._settings = {}
        self.configure(embeddings={"enabled": False}, rerank={"enabled": False}, watch={"settle_seconds": 0.05})

    def configure(self, **sections):
        """Merge tables into config.toml."""
        for name, values in sections.items():
            self._settings.setdefault(name, {}).update(values)
        write(self.home.config, tomlkit.dumps(self._settings))

    def can_fork(self, env):
        """Whether a preloaded Python will do. A test that sets how Python starts gets one that starts anew."""
        return preloaded.start_settings(env) == self._start_settings

    def run(self, *arguments, cwd=None, stdin="", code=0, env=None):
        """Run the executable, in the project unless told otherwise. `code=None` accepts any exit code."""
        env = self.env | (env or {})
        # Hooks and the MCP relay import next to nothing, and have to work that way.
        forked = self.can_fork(env) and arguments[:1] not in (("hook",), ("mcp",))
        run = preloaded.run if forked else partial(subprocess.run, capture_output=True, text=True)
        done = run([*ECHOKEEP, *map(str, arguments)], cwd=cwd or self.project, env=env, input=stdin, timeout=180)
        assert code in (None, done.returncode), done.stdout + done.stderr
        return done

    def json(self, *arguments, **options):
        return json.loads(self.run(*arguments, "--json", **options).stdout)

    def hook(self, event, code=0, env=None, **payload):
        payload = {"session_id": "session-1", "cwd": str(self.project), **payload}
        return self.run("hook", event, stdin=json.dumps(payload), code=code, env=env)

    def ask(self, operation, **arguments):
        """An operation straight over the running daemon's socket; far quicker than `run` for polling."""
        arguments = json.loads(json.dumps(arguments, default=str))
        return protocol.exchange(protocol.connect(self.home.socket), operation, arguments)

    def titles(self, query, **options):
        reply = self.ask("search", **{"project": self.project, "query": query, "record": False, **options})
        return [result["title"] for result in reply["results"]]

    def start(self, *paths, command=None):
        """Start a daemon. Unless `command` stands in for the executable, wait until it has read what is there."""
        self.daemons.append(daemon := Daemon(self, paths, command))
        daemon.wait_ready()
        if not command:
            wait_until(lambda: not self._has_unread_files())
        return daemon

    def _has_unread_files(self):
        with health.untouched(Path(self.env["ECHOKEEP_HOME"], self.home.store.name)) as db:
            return db.value("SELECT 1 FROM observations WHERE state IN ('pending', 'claimed') AND attempts = 0")

    def mcp(self, session, cwd=None):
        """Run `async def session(call, client)` against a spawned server, with the SDK's own client."""
        from mcp import Client, StdioServerParameters

        server = StdioServerParameters(
            command=ECHOKEEP[0], args=[*ECHOKEEP[1:], "mcp"], env=self.env, cwd=cwd or self.project
        )

        async def main():
            async with Client(server) as client:

                async def call(tool, /, **arguments):
                    result = await client.call_tool(tool, arguments)
                    assert not result.is_error, result.content
                    return result.structured_content

                return await session(call, client)

        return anyio.run(main)

    def stored_bytes(self):
        """Everything in echokeep's own files: the store, its WAL and the logs."""
        files = (file for file in self.home.data_dir.rglob("*") if file.is_file())
        return b"\n".join(file.read_bytes() for file in files)

    def close(self):
        for daemon in self.daemons:
            daemon.kill()
        shutil.rmtree(self.root, ignore_errors=True)
